#include "profile/names.h"

#include "value/spelling.h"

static const char TIMES[] =
    "t|time|timestamp|date|dt|day|days|week|weeks|month|months|quarter|year|years|hour|hours|"
    "minute|minutes|second|seconds|period|step|timestep|tick|epoch|cycle|age|tenure|duration|";
static const char QUANTITIES[] =
    "amount|balance|cost|count|depth|distance|dose|height|income|length|position|price|qty|"
    "quantity|rank|rate|salary|score|size|speed|sum|temperature|total|value|volume|weight|width|";
/* A name with one of these is about something else than its last word: lines_of_code. */
static const char LINKS[] = "of|to|per|by|in|";

static const char IDS[] = "id|uid|uuid|guid|oid|pid|";
static const char NUMBERINGS[] = "key|no|nr|number|";
static const char CODES[] =
    "code|zip|zip3|zip5|zipcode|postal|postcode|postalcode|pincode|plz|cep|fips|mcc|naics|sku|";
static const char PHONES[] = "phone|telephone|tel|mobile|cellphone|phonenumber|fax|msisdn|";

static const char PEOPLE[] =
    "user|customer|cust|client|patient|employee|emp|person|passenger|member|student|subject|"
    "participant|respondent|applicant|borrower|buyer|seller|owner|author|driver|doctor|agent|"
    "manager|player|guest|visitor|contact|donor|subscriber|cardholder|holder|insured|";
static const char THINGS[] =
    "row|record|object|account|acct|order|product|item|transaction|txn|payment|invoice|loan|claim|"
    "policy|card|session|device|event|visit|case|sample|store|shop|merchant|vendor|supplier|"
    "company|"
    "org|tenant|site|school|hospital|branch|team|group|household|family|parent|movie|book|post|"
    "message|ticket|trip|flight|job|task|project|campaign|category|location|region|machine|sensor|";
/* Ordinary words that end in id. */
static const char WORDS_IN_ID[] =
    "paid|unpaid|prepaid|repaid|bid|lipid|acid|aid|fluid|liquid|solid|grid|hybrid|humid|valid|"
    "invalid|void|mid|rapid|covid|thyroid|steroid|opioid|centroid|android|";

static const char PERSONAL_NAMES[] =
    "surname|forename|firstname|lastname|fullname|middlename|nickname|username|fname|lname|";
static const char KINDS_OF_NAME[] = "first|last|full|middle|given|family|maiden|display|nick|";

static bool is_word_character(char character)
{
    return is_letter(character) || is_digit(character) || (character & 0x80);
}

/* Words part at punctuation, and at the capitals of camelCase. Returns no text after the last. */
static SmoteValue next_word(const char **name)
{
    const char *start = *name;
    while (*start && !is_word_character(*start))
        start++;
    const char *at = start + (*start != '\0');
    while (is_word_character(*at) &&
           !(is_capital(*at) && (!is_capital(at[-1]) || (is_letter(at[1]) && !is_capital(at[1])))))
        at++;
    *name = at;
    return text_between(start, at);
}

bool name_is_blank(const char *name)
{
    Scanner scanner = scanner_of(trimmed(smote_string(name)));
    /* sqlite3, pandas and readr, in that order. */
    if (take(&scanner, '?'))
        take(&scanner, '_');
    else if (!take_string(&scanner, "Unnamed: ") && !take_string(&scanner, "..."))
        return scanner.at == scanner.end;
    take_digits(&scanner);
    return scanner.at == scanner.end;
}

static IdName id_in_one_word(SmoteValue word)
{
    if (word.size <= 2 || !smote_same_word(word.bytes + word.size - 2, 2, "id") ||
        is_listed(word, WORDS_IN_ID))
        return NAME_NO_ID;
    SmoteValue stem = smote_bytes(SMOTE_TEXT, word.bytes, word.size - 2U);
    return is_listed(stem, PEOPLE) || is_listed(stem, THINGS) ? NAME_ID : NAME_ENDS_IN_ID;
}

NameClues name_clues(const char *name)
{
    NameClues clues = {0};
    SmoteValue last = smote_string(""), before = last;
    bool linked = false;
    const char *rest = name;
    for (SmoteValue word; (word = next_word(&rest)).size > 0; before = last, last = word) {
        clues.time |= is_listed(word, TIMES);
        clues.quantity |= clues.time || is_listed(word, QUANTITIES);
        linked |= is_listed(word, LINKS);
    }
    clues.quantity |= linked || is_listed(last, WORDS_IN_ID);
    bool numbering = is_listed(last, NUMBERINGS);
    clues.code = !linked && is_listed(last, CODES);
    clues.phone = !linked && is_listed(numbering ? before : last, PHONES);
    clues.person = is_listed(last, PEOPLE);
    clues.personal_name =
        is_listed(last, "name|")
            ? !before.size || is_listed(before, KINDS_OF_NAME) || is_listed(before, PEOPLE)
            : is_listed(last, PERSONAL_NAMES);

    if (name_is_blank(name) ||
        is_listed(trimmed(smote_string(name)),
                  "index|level_0|__index_level_0__|row_names|row.names|rownames|rowname|"))
        clues.id = NAME_INDEX;
    else if (is_listed(last, IDS))
        clues.id = NAME_ID;
    else if (numbering)
        clues.id = NAME_NUMBERING;
    else if (before.size == 0)
        clues.id = id_in_one_word(last);
    return clues;
}
