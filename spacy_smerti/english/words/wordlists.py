"""Closed classes of words, and additions to the lists that libraries provide. All model-written."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PLURAL_TAGS = ("NNS", "NNPS")
NUMBERS = word_set("one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred")
PARTICLES = word_set("up down in out on off over by away back around through along")
PREPOSITIONS = PARTICLES | word_set(
    "about above across after against at before behind below beside between during for from inside into near of onto "
    "outside since to toward towards under until with within without"
)
DEGREE_WORDS = word_set(
    "very quite too so rather pretty fairly really somewhat little bit more most less least far brand"
)
DAY_ADVERBS = word_set("today tonight tomorrow yesterday")

MORE_NEGATIONS = word_set(
    "no n't n’t nt nobody noone hardly barely scarcely non zero lack lacks lacked lacking unable instead"
)
# spaCy's stop list holds these, but they can be what a text is about.
CONTENT_STOP_WORDS = word_set("amount back bottom call empty front full move name part serious show side top used")
MORE_FUNCTION_WORDS = word_set(
    "ll ve don didn doesn isn wasn im ive got getting gets lot lots bit etc ok thing things way"
)

PRAISE = word_set("good great excellent wonderful love perfect best recommend fresh reliable")
BLAME = word_set("bad awful terrible poor hate broken worst avoid stale useless")
# These take no "very".
EXTREME_ADJECTIVES = word_set("great excellent perfect amazing awesome fantastic outstanding terrible horrible awful")
# Complaints are full of these.
GRUDGING = word_set("but however only just even finally apparently supposedly")

MODERN_NOUNS = word_set(
    "app anime blog blogger burrito cop earbud ebook emoji hashtag latte login playlist podcast ramen selfie "
    "smartphone smoothie touchscreen webcam wifi"
)
# Nouns that take neither "a" nor a plural in everyday use.
MASS_NOUNS = word_set(
    "advice air baggage bacon beef bread broccoli butter cash clothing cutlery electricity entertainment equipment "
    "evidence feedback flour furniture garlic golf gravy hardware health homework ice information internet jazz "
    "jewelry jewellery knowledge laundry lettuce luggage machinery mail merchandise milk money music news pasta pork "
    "pollution poverty progress rain ramen research rice sand scenery seafood shipping snow soccer software spinach "
    "staff stuff sunscreen sunshine sushi tennis tofu traffic transport travel underwear weather wifi wildlife wood"
)
# Nouns whose plural is common, but which also stand in the singular with no determiner.
BARE_NOUNS = word_set(
    "art bed business change class color colour content cost dessert detail experience film fruit language law life "
    "material medicine power price product quality school service size sound space sport study technology time value "
    "video war work"
)
PLURAL_NOUNS = word_set("people police cattle clothes jeans pants trousers scissors shorts sunglasses")
SAME_IN_PLURAL = word_set("aircraft deer fish salmon series sheep shrimp species trout")

# The obscenities and slurs that a dictionary has too, and those that better-profanity's list lacks.
OFFENSIVE = word_set(
    "anal anus arse ass bestiality bimbo bollocks boner boob bugger chink cock coolie coon crap cripple cunnilingus "
    "dago damn darkie douche dyke eskimo fag faggot fagot fart fellatio floozy gook gypsy harlot honky hooker horny "
    "hussy jackass jap kike kraut midget mongoloid mulatto negro nigger orgy paki penis pimp piss poof prick puss "
    "pussy queer raghead rape rapist redneck redskin retard retarded scrotum semen sex sexual sexy shag sissy skank "
    "spastic spaz spic squaw tit towelhead tranny transvestite turd twat vulva wank wanker wench wetback wog wop yid"
)
OFFENSIVE_STEMS = tuple(
    word_set(
        "bastard bitch clitor cunt ejaculat erotic fuck genital incest masturbat molest nigga orgasm paedophil "
        "pedophil porn prostitut shit slut sodom testic vagin whore"
    )
)
