//! English words that say nothing about a subject: articles, pronouns, prepositions, auxiliaries and greetings.

/// In byte order, for a binary search. Some are what an apostrophe leaves, as in "we'll" and "don't".
#[rustfmt::skip]
pub const STOP_WORDS: &[&str] = &[
    "a", "about", "above", "after", "again", "against", "all", "also", "although", "always", "am", "among", "an", "and",
    "another", "any", "anybody", "anyone", "anything", "are", "around", "as", "at", "be", "because", "been", "before",
    "being", "below", "between", "both", "but", "by", "can", "cannot", "could", "d", "did", "do", "does", "doing",
    "don", "down", "during", "each", "else", "etc", "even", "ever", "every", "everything", "few", "for", "from",
    "further", "had", "has", "have", "having", "he", "hello", "her", "here", "hers", "herself", "hey", "hi", "him",
    "himself", "his", "how", "however", "i", "if", "in", "into", "is", "it", "its", "itself", "just", "ll", "m", "many",
    "may", "me", "might", "more", "most", "much", "must", "my", "myself", "no", "nor", "not", "now", "of", "off",
    "often", "on", "once", "only", "onto", "or", "other", "our", "ours", "ourselves", "out", "over", "own", "per",
    "perhaps", "please", "rather", "re", "really", "s", "same", "several", "shall", "she", "should", "since", "so",
    "some", "somebody", "someone", "something", "still", "such", "t", "than", "thank", "thanks", "that", "the", "their",
    "theirs", "them", "themselves", "then", "there", "these", "they", "this", "those", "though", "through", "thus",
    "to", "too", "toward", "towards", "under", "until", "up", "upon", "ve", "very", "via", "was", "we", "well", "were",
    "what", "when", "where", "whether", "which", "while", "who", "whom", "whose", "why", "will", "with", "within",
    "without", "would", "yet", "you", "your", "yours", "yourself", "yourselves",
];

/// `word` is in lower case.
pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.binary_search(&word).is_ok()
}
