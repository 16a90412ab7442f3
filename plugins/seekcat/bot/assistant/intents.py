"""Tells the plain kinds of message apart, in English, for when no model reads them."""

import re

from seekcat.domain import prose
from seekcat.domain.prose import any_word


def _only(*phrases: str) -> re.Pattern[str]:
    """Compile a test for a message that has one of the first phrases, and else only words that add nothing."""
    padding = "|".join([*phrases, _ASSENT, "so|very|much|a lot|again|bot|there|all|everyone|and|for (?:that|the \\w+)"])
    return re.compile(rf"(?i)(?=.*(?<![a-z])(?:{phrases[0]})(?![a-z]))(?:(?:{padding})(?![a-z])|\W|(?!))++")


_ASSENT = (
    "ok(?:ay)?|k|yes|yeah|yep|sure|no|nope|great|good|cool|nice|perfect|awesome|wow|aw+|oh|omg|lol|(?:ha){2,}|got it"
    "|i see|will do|bye|goodbye|good ?night|see (?:you|ya)(?: \\w+)?|that(?:'?s| is| was)?|help(?:s|ful)|never ?mind"
)
_THANKS = (
    "thanks|thank (?:you|u)|thx|ty|cheers|(?:muchas )?gracias|vielen dank|danke(?: schön)?|merci(?: beaucoup)?"
    "|ありがとう(?:ございます)?|谢谢你?"
)
THANKS = _only(_THANKS)
GREETING = _only("hi|hello|hey|good (?:morning|afternoon|evening)|hola|hallo|bonjour|salut|こんにちは|你好")
ASSENT = _only(_ASSENT)
_THE_CAT = r"(?:her|him|this one|that one)\b"
_TO_A_PARTNER = re.compile(
    rf"(?i)\b(?:what do (?:you|u) (?:think|reckon)|you (?:like|love|want) {_THE_CAT}|look at (?:this|her|him)\b"
    rf"|(?:shall we|should we|let'?s) (?:go\b|(?:get|take|adopt|meet|visit|see) {_THE_CAT})|isn'?t s?he|babe\b)"
    r"|(?<!\w)@\w|^(?:honey|hon|darling|mum|mom|dad),|^thoughts\W*$"
)
_ADMIRATION = any_word(
    "cute|cutie|adorable|gorgeous|beautiful|precious|lovely|(?:i|we) (?:love|like) (?:her|him|this|it|them)"
)
_QUESTION = re.compile(
    r"(?i)[?\uff1f]|^(?:\w+[,!] )?(?:wh(?:at|en|ere|o|y|ich)(?:'?s)?|how|is|are|was|does|do|did|can|could|may|has|have"
    r"|will|would|should|any|tell|show|describe|more)\b(?<!what(?= an? ))"
    r"|\b(?:want|like|love) to\b|\bwant (?:her|him)\b"
)
_CAT_NOUN = "cats?|kittens?|kitt(?:y|ies)|seniors|(?:fe)?males|girls|boys|pairs?"
_LEAD = (
    r"(?:(?:(?:are|is) there|(?:do|have) (?:you|u|they) (?:have|got)|got|does \w+(?: \w+){0,3} have)(?: any)?|any"
    r"|(?:who|which|what)(?: is|'?s| are)(?= the \w+est\b)|which|what"
    r"|how many|(?:can you |please )?(?:show|list|find|search for)(?: me)?|(?:i'?m |i am |we'?re |we are )"
    r"(?:after|interested in|(?:looking|hoping|searching) for)|looking for"
    r"|(?:i|we)(?: want|'d like| would like|'d love| would love)(?: to see)?)"
)
_NO_PREPOSITION = r"(?!(?:for|on|of|to|about|if|is|are|do|does|my|fees?|discounts?|if)\b)[\w+'-]+"
_WISH_FOR_CATS = re.compile(
    rf"(?i)(?:(?:hi|hello|hey)\W+)?{_LEAD} (?P<cats>(?:{_NO_PREPOSITION} ){{0,4}}(?:{_CAT_NOUN})"
    r"(?: (?:that|who|which|with|good|ok|are|is|(?:has|have) (?:been|waited)|like|under|over|younger|older|at|from"
    r"|in|available|listed|left|for adoption|to adopt|do you have|right now|now|today|please)\b.*?)?)\W*"
)
_WISH_FOR_A_COAT = re.compile(rf"(?i){_LEAD} (?:an?y? )?(?P<coat>\w+(?: \w+)?)\W*")
_BARE_KIND = re.compile(rf"(?i)(?P<cats>(?:{_NO_PREPOSITION} )?(?:cats|kittens))\W*")
_WHAT_IS_NEW = re.compile(
    r"(?i)(?:(?:what|who)(?: is|'?s)|(?:is there )?any(?:thing|body|one)) new(?: today| this week| lately)?\W*"
    r"|any(?: new (?:ones|arrivals)| news)(?: today| this week| lately)?\W*"
)
_COMMANDS = {
    "human": r"(?:talk|speak|chat|write) (?:to|with) (?:a |the )?(?:real )?(?:person|human|some(?:one|body))",
    "resume": r"resume|unpause|(?:cards|messages|alerts|notifications) (?:again|back)",
    "pause": r"pause|mute|snooze|(?:hold|break from) (?:the |my )?(?:cards|messages|alerts|notifications)",
    "stop": r"unsubscribe|^stop\W*$|(?:stop|turn off) (?:\w+ ){0,2}(?:messag\w+|cards|alerts|notifications|sending)"
    r"|(?:you can|please) stop(?: now)?\W*$|(?:no longer|not|done) looking(?: any ?more)?\W*$"
    r"|(?:we|i)(?:'ve| have)? (?:just )?adopted (?:(?:an?|our|my) (?:\w+ )?)?\w+(?: today| yesterday)?[.! ]*$",
    "forget": r"(?:erase|delete|forget) (?:me|(?:my|our) (?:data|conversation|history))",
    "saved": r"saved cats|cats (?:that )?(?:i|we) (?:have )?saved|my favou?rites",
    "invite": r"(?:invite|add|share (?:\w+ ){0,2}with) my (?:partner|wife|husband|girlfriend|boyfriend)",
    "wants": r"from now on|(?:only|just) (?:send|show|tell)|(?:send|show) me only|^only \w[^?]*$|no more \w+s\b"
    rf"|(?:i|we) only want (?!to\b)\w[^?]*$|^just (?:{_CAT_NOUN})[^?]*$|^(?:{_CAT_NOUN}) only[^?]*$"
    r"|(?:don'?t|do not|no longer) want (?:any|to (?:get|see|hear))"
    r"|my (?:filters?|search|preferences|settings|language|time ?zone)|quiet hours|digest",
    "status": r"last check(?:ed)?|are you (?:still )?(?:working|running)",
    "help": r"^help\W*$|what can you do|(?:who|what) are you\W*$|how do(?:es this| you) work|commands",
}
REFERS_TO_A_CAT = any_word("she|he|her|him|his|(?:this|that) (?:cat|kitten|one)")
_HOW_TO_APPLY = re.compile(r"(?i)(?:how|where) (?:(?:do|can) (?:i|we)|to) (?:apply|adopt)(?: to adopt| a cat)?\W*")
_AFTER_SOME_CAT = re.compile(
    r"(?i)(?:how old is|where is|what (?:breed|colou?r) is) s?he\W*|tell me (?:more )?about (?:her|him)\W*"
    r"|is s?he (?:still|good|ok|a (?:boy|girl))\b.*"
)


def asks_after_some_cat(text: str) -> bool:
    """Tell whether a question makes sense only of one cat, which it does not name."""
    return bool(_AFTER_SOME_CAT.fullmatch(text))


def is_mostly_thanks(text: str) -> bool:
    asks_for_more = is_question(text) or any_word("but|also|need|want|have to|can'?t").search(text)
    return bool(any_word(_THANKS).search(text)) and not asks_for_more


def asks_how_to_apply(text: str) -> bool:
    return bool(_HOW_TO_APPLY.fullmatch(text))


def is_question(text: str) -> bool:
    """Tell whether a message asks for something, with or without a question mark."""
    return bool(_QUESTION.search(prose.plain(text)))


def is_chatter(text: str) -> bool:
    """Tell whether a message is for a partner, only admires a cat, or has no word at all."""
    text = prose.plain(text)
    if _TO_A_PARTNER.search(text) and not is_question(_without_chatter(text)):
        return True
    if is_question(text) or command_for(text) or cats_wished_for(text):
        return False
    return not re.search(r"\w", text) or bool(_ADMIRATION.search(text))


def _without_chatter(text: str) -> str:
    sentences = re.findall(r"[^.!?]+[.!?]*", text)
    return " ".join(sentence.strip() for sentence in sentences if not _TO_A_PARTNER.search(sentence))


def cats_wished_for(text: str) -> str | None:
    """Give the words that say which cats a message asks to see: "black kittens", from "any black kittens?"."""
    text = prose.plain(text).strip()
    if _WHAT_IS_NEW.fullmatch(text):
        return "new cats"
    found = _WISH_FOR_CATS.fullmatch(text) or _BARE_KIND.fullmatch(text)
    return found["cats"] if found else None


def coat_wished_for(text: str) -> str | None:
    """Give what may be a breed or a colour, from "any Siamese?". It may as well be "parking"."""
    found = _WISH_FOR_A_COAT.fullmatch(text.strip())
    return found["coat"] if found else None


def command_for(text: str) -> str | None:
    """Name the bot's command that does what a message asks."""
    return next((name for name, words in _COMMANDS.items() if re.search(rf"(?i)\b(?:{words})(?!\w)", text)), None)
