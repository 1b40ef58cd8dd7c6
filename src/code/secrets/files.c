#include "code/secrets/files.h"

#include "base/text/path.h"
#include "code/parse/language.h"

#define SETTINGS "json yaml yml toml ini cfg conf properties xml txt csv"

/* A file is of a kind when it fits every list that the kind has. All are in lower case. */
typedef struct {
    const char *names;
    const char *start;      /* of its name */
    const char *stems;      /* its name up to the first dot */
    const char *extensions; /* its last one */
    const char *parents;    /* the folder that it is in */
    const char *under;      /* any folder above it; source code there is left alone */
    bool may_be_about_them; /* in some folders, such a name is only a subject */
} SecretKind;

static const SecretKind KINDS[] = {
    /* Environments */
    {.start = ".env"},
    {.start = ".dev.vars"},
    {.extensions = "env"},
    {.under = ".envs .secrets"},
    {.names = ".flaskenv .secret .secrets .renviron local.settings.json"},
    /* Keys, and stores of them */
    {.extensions = "pem key p8 p12 pfx jks keystore ppk keytab kdbx ovpn publishsettings"},
    {.names = "id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk key.properties keystore.properties"},
    {.under = ".gnupg .password-store"},
    /* Infrastructure */
    {.extensions = "tfstate tfvars tfplan kubeconfig"},
    {.names = "kubeconfig .terraformrc terraform.rc .vault-token .vault_pass .vault-password .vault_pass.txt"},
    {.stems = "kubeconfig", .extensions = SETTINGS, .may_be_about_them = true},
    /* What a tool keeps once it has signed in */
    {.names = ".netrc _netrc .pgpass .pypirc .git-credentials .npmrc .dockercfg .dockerconfigjson .htpasswd .s3cfg "
              ".boto .my.cnf .mylogin.cnf .databrickscfg .sentryclirc .credentials.json rclone.conf credentials"},
    {.names = "config", .parents = ".kube"},
    {.names = "config.json", .parents = ".docker"},
    {.names = "auth.json", .parents = ".composer composer containers .codex"},
    {.names = "hosts.yml", .parents = "gh"},
    {.under = ".aws .azure .gcloud", .extensions = "json"},
    /* What a console hands out, and what a framework sets aside */
    {.start = "client_secret", .extensions = "json"},
    {.stems = "application_default_credentials service-account-key serviceaccountkey", .extensions = "json"},
    {.stems = "secrets credentials", .extensions = SETTINGS, .may_be_about_them = true},
    {.start = ".secrets.", .extensions = SETTINGS},
};

static bool has_part(Str text, char separator, const char *words) {
    for (Str part; str_next(&text, separator, &part);) {
        if (str_among(part, words)) return true;
    }
    return false;
}

/* Where a file is, in lower case. */
typedef struct {
    Str from_root;
    Str with_root; /* after the last two parts of the root, which may itself be a folder of secrets */
} Folder;

static bool is_of_kind(const SecretKind *kind, Folder folder, Str name) {
    if (kind->names && !str_among(name, kind->names)) return false;
    if (kind->start && !str_starts(name, str_from(kind->start))) return false;
    if (kind->stems && !str_among(str_slice(name, 0, str_find_char(name, '.')), kind->stems)) return false;
    if (kind->under && (!has_part(folder.with_root, '/', kind->under) || language_may_parse(name))) return false;
    if (kind->extensions && !str_among(path_extension(name), kind->extensions)) return false;
    if (kind->parents && !str_among(path_name(folder.with_root), kind->parents)) return false;
    return !kind->may_be_about_them ||
           !has_part(folder.from_root, '/', "templates workflows locales locale i18n docs schemas");
}

/* As ".env.example", "sample.env" and "prod-example.tfvars" are, and "resample.tfvars" and "example.com.key" are not.
 */
static bool is_example(Str name) {
    if (has_part(name, '.', "template tmpl tpl dist defaults schema")) return true;
    for (Str part; str_next(&name, '.', &part);) {
        size_t start = part.len;
        while (start && ascii_is_alpha(part.data[start - 1])) start--;
        Str last_word = str_skip(part, start);
        Str next_part = str_slice(name, 0, str_find_char(name, '.'));
        bool is_domain = str_among(next_part, "com org net");
        if (str_among(last_word, "example examples sample samples") && !is_domain) return true;
    }
    return false;
}

/* The name of the file that this one is a copy or another form of; else "". */
static Str original_of(Str name) {
    if (str_ends(name, S("~"))) return str_slice(name, 0, name.len - 1);
    Str extension = path_extension(name);
    int64_t number;
    bool is_copy = str_among(extension, "bak backup old orig save tmp local gz") || str_to_int(extension, &number);
    if (is_copy || str_ends(name, S(".tfvars.json")) || str_ends(name, S(".tfstate.json")))
        return str_slice(name, 0, name.len - extension.len - 1);
    return S("");
}

bool secret_file_by_name(Arena *arena, Str root, Str path) {
    Str end_of_root = str_skip(root, path_parent(path_parent(root)).len);
    Str whole = str_lower(arena, str_join(arena, &(StrList){(Str[]){end_of_root, path}, 2, 0}, "/"));
    path = str_skip(whole, end_of_root.len + 1);
    Folder folder = {path_parent(path), path_parent(whole)};
    for (Str name = path_name(path); name.len; name = original_of(name)) {
        for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
            if (is_of_kind(&KINDS[i], folder, name)) return !is_example(path_name(path));
        }
    }
    return false;
}

bool secret_file_by_text(Str path, Str text) {
    if (language_may_parse(path) || !str_contains(text, S("PRIVATE KEY"))) return false;
    if (str_contains(text, S("\"private_key\": \"-----BEGIN"))) return true;
    for (Str line; str_next_line(&text, &line);) {
        if (str_starts(line, S("-----BEGIN ")) && str_contains(line, S("PRIVATE KEY"))) return true;
    }
    return false;
}
