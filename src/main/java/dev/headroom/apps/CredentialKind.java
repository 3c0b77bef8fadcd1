package dev.headroom.apps;

/** The credentials that the API makes. A prefix tells people and secret scanners the kind, and decides nothing. */
enum CredentialKind {
    INGEST_KEY("key", "hri_"),
    APP_TOKEN("token", "hrt_"),
    READ_TOKEN("read token", "hrr_");

    final String noun;
    final String prefix;

    CredentialKind(String noun, String prefix) {
        this.noun = noun;
        this.prefix = prefix;
    }
}
