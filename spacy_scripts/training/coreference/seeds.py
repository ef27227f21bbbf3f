"""Model-labelled words that make up for what the labelled chains say too little about."""

SEEDS = {
    "he": """Aaron Abdul Adam Ahmed Albert Alberto Alexei Ali Andrew Antonio Arjun Arthur Ben Bill
    Bob Boris Brian Bruno Carl Carlos Charles Chuck Dan Daniel Dave David Dennis Diego Dmitri Donald
    Edmund Edward Emil Eric Ernest Ethan Francois Frank Fred Friedrich Gary George Giovanni Giuseppe
    Greg Gustav Hans Harold Harry Hassan Henri Henry Hiroshi Hugo Ian Ibrahim Igor Isaac Ivan Jack
    Jacob Jacques James Jason Javier Jeff Jim Joe Johann John Jorge Jose Joseph Juan Karl Kenji
    Kevin Klaus Larry Lars Liam Louis Luigi Luis Marco Mark Matthew Max Michael Miguel Mike Mohammed
    Mustafa Nathan Nick Nikolai Noah Olaf Oliver Oscar Otto Pablo Patrick Paul Pedro Peter Philip
    Pierre Rahul Raj Ralph Ravi Richard Rob Robert Roger Samuel Sergei Simon Stefan Steve Sven
    Takeshi Ted Thomas Tim Tom Tony Victor Vladimir Walter Wilhelm Will William Wolfgang Yusuf""",
    "she": """Abigail Agnes Aisha Alice Amanda Amelia Amina Amy Ana Angela Anita Ann Anna Astrid
    Barbara Beatrice Beth Betty Brigitte Camille Carmen Carol Caroline Catherine Charlotte Chloe
    Claire Clara Daisy Deborah Diana Donna Dorothy Edith Eleanor Elena Elizabeth Ellen Elsa Emily
    Emma Esther Eva Fatima Fiona Francesca Gertrude Gloria Grace Hannah Harriet Heidi Helen Helga
    Hilda Ingrid Irene Irina Isabel Jane Janet Jennifer Jessica Jill Joan Judith Julia Karen Kate
    Keiko Lakshmi Laura Leila Lily Linda Lisa Louise Lucia Lucy Margaret Maria Marie Martha Mary
    Maya Megan Mei Michelle Molly Monica Nadia Nancy Natasha Nicole Nina Nora Olga Olivia Patricia
    Polly Pooja Rachel Rebecca Rita Rosa Rose Ruth Sally Sarah Sofia Sophie Sue Sunita Susan
    Svetlana Tatiana Teresa Ursula Valerie Vera Wendy Yoko Yuki Zainab Zoe""",
    "someone": """Abbott Adams Ahmadinejad Anderson Baker Barnes Bell Bennett Berlusconi Black Blair
    Brown Bush Campbell Carter Chavez Chen Churchill Clarke Clinton Cohen Cooper Darwin Davis
    Dickens Einstein Evans Fischer Garcia Gonzalez Gray Green Grey Gupta Harris Hitler Hughes Ivanov
    Johnson Jones Kennedy Khan Kim Kowalski Lee Lenin Lopez Merkel Miller Moore Morgan Mozart
    Mueller Murphy Nakamura Napoleon Nguyen Nixon Obama Patel Petrov Putin Reagan Roberts Robinson
    Romney Roosevelt Rossi Sarkozy Schmidt Shakespeare Singh Smith Stalin Suzuki Taylor Thatcher
    Thompson Turner Walker Wang Watson White Williams Wilson Wood Wright Young Zhang accountant
    activist actor adviser analyst architect artist athlete attacker author baby baker banker
    candidate cashier champion chef child clerk coach colleague composer cook cousin customer
    defendant dentist detective diplomat director doctor driver editor employee engineer farmer
    friend goalkeeper guard guest gunman journalist judge kid lawyer leader manager mayor mechanic
    minister musician neighbor neighbour nurse officer official owner painter passenger patient
    person pilot player poet politician president prisoner professor prosecutor reporter researcher
    sailor scientist senator singer soldier stranger striker student surgeon suspect teacher
    teenager thief victim visitor waiter witness worker writer agent aide ambassador assistant boss
    captain chancellor chief commander conductor deputy executive founder governor host inspector
    librarian partner plumber principal producer rival roommate secretary shopkeeper speaker
    spokesperson tailor tourist trainer vet""",
    "it": """Academy Act Afghanistan Africa Agency Airbus Airlines Airport Amazon America Apple
    April Argentina Army Arsenal Asia Association Athens Atlantic August Australia Avenue Award
    Baghdad Bank Bay Bbc Beijing Berlin Bible Boeing Boston Brazil Bridge Britain Brussels Cairo
    California Cambridge Canada Castle Center Championship Chicago China Christianity Christmas
    Church Cia City Club Cnn College Commission Committee Company Congress Corporation Council
    County Court Cup Danube December Delhi Denmark Department District Dublin Earth Edinburgh Egypt
    Empire England English Europe Everest Facebook Fbi February Festival Fifa Florida Foundation
    France French Friday Games Gaza Germany Google Government Greece Group Hamas Harvard Hollywood
    Hospital Hotel House Ibm Inc India Indonesia Institute Intel Internet Iran Iraq Ireland Islam
    Island Israel Italy January Japan Jerusalem Journal July Kenya Korea Labour Lake Latin League
    Linux Liverpool London Madrid Manchester March Mars Melbourne Mexico Microsoft Ministry Monday
    Moscow Mountain Museum Nasa Nations Nato Navy News Nigeria Nile Nokia Norway November Ocean
    October Office Ohio Olympics Ontario Oxford Pacific Pakistan Paris Park Parliament Party
    Pentagon Poland Police Press Prize Republic Reuters Revolution River Road Rome Russia Samsung
    Saturday School Scotland Sea Senate September Service Society Sony Spain Square Stadium State
    States Station Street Sunday Sweden Sydney Syria Taliban Texas Thames Theatre Thursday Times
    Tokyo Toronto Toyota Tuesday Turkey Twitter Uk Ukraine Union University Valley Vienna Vietnam
    Wales War Wednesday Wikipedia Windows Yale York Youtube agency airline airport album army band
    bank bridge building car church city club college committee company council country court
    department factory farm film firm government hospital hotel house island kitchen market ministry
    museum nation newspaper office organization park parliament party restaurant river road room
    school ship shop state station store street team town train union university village""",
}
"""Words by the pronoun that they take; "someone" is a person of either gender."""
