// The studio's HTTP server, on libmicrohttpd.
#include "web/server/studio/http.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    TOKEN_BYTES = 16,
    TOKEN_LENGTH = 2 * TOKEN_BYTES,
    MOST_CONNECTIONS = 64,
    IDLE_SECONDS = 60,
    WAIT_MILLISECONDS = 100
};

// Loaded on demand: the library brings GnuTLS, which would double the start-up of every command.
static const char LIBRARY[] = "libmicrohttpd.so.12";
#define LIBRARY_FUNCTIONS(X)                                                                       \
    X(start_daemon)                                                                                \
    X(stop_daemon)                                                                                 \
    X(run_wait)                                                                                    \
    X(lookup_connection_value)                                                                     \
    X(create_response_from_buffer)                                                                 \
    X(add_response_header)                                                                         \
    X(queue_response)                                                                              \
    X(destroy_response)

struct HttpServer {
#define X(name) __typeof__(MHD_##name) *(name);
    LIBRARY_FUNCTIONS(X)
#undef X
    struct MHD_Daemon *daemon;
    HttpHandler *handler;
    void *context;
    unsigned port;
    char token[TOKEN_LENGTH + 1], address[80];
};

typedef struct {
    char *text;
    size_t size, capacity;
} Body;

HttpReply http_refusal(unsigned status, const char *reason) {
    return (HttpReply){status, "text/plain; charset=utf-8", sk_format("%s\n", reason), NULL};
}

static const char *header(const HttpServer *server, struct MHD_Connection *connection,
                          const char *name) {
    return server->lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

// Any other name may be a stranger's that resolves to this machine.
static bool is_own_host(const HttpServer *server, const char *host) {
    static const char *const NAMES[] = {"127.0.0.1", "localhost"};
    bool own = false;
    for (size_t i = 0; host && i < SK_COUNT(NAMES); i++) {
        char expected[32];
        snprintf(expected, sizeof expected, "%s:%u", NAMES[i], server->port);
        own |= strcasecmp(host, expected) == 0;
    }
    return own;
}

static bool is_own_origin(const HttpServer *server, const char *origin) {
    static const char SCHEME[] = "http://";
    return strncmp(origin, SCHEME, strlen(SCHEME)) == 0 &&
           is_own_host(server, origin + strlen(SCHEME));
}

// Takes as long wherever the first difference lies.
static bool has_token(const HttpServer *server, const char *url) {
    if (strlen(url) < TOKEN_LENGTH + 2) {
        return false;
    }
    int difference = url[TOKEN_LENGTH + 1] ^ '/';
    for (int i = 0; i < TOKEN_LENGTH; i++) {
        difference |= url[1 + i] ^ server->token[i];
    }
    return difference == 0;
}

// By the headers alone, before any of the body is kept. A status of 0 admits the request.
static HttpReply screen(const HttpServer *server, struct MHD_Connection *connection,
                        const char *url, const char *method) {
    const char *origin = header(server, connection, MHD_HTTP_HEADER_ORIGIN);
    const char *length = header(server, connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (!is_own_host(server, header(server, connection, MHD_HTTP_HEADER_HOST))) {
        return http_refusal(MHD_HTTP_FORBIDDEN, "The studio answers only under its own address.");
    }
    if (origin && !is_own_origin(server, origin)) {
        return http_refusal(MHD_HTTP_FORBIDDEN, "The studio answers only its own page.");
    }
    if (!has_token(server, url)) {
        return http_refusal(MHD_HTTP_FORBIDDEN,
                            "Open the whole address that `skirmish studio` printed.");
    }
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_POST) != 0) {
        return http_refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET or POST.");
    }
    if (header(server, connection, MHD_HTTP_HEADER_TRANSFER_ENCODING)) {
        return http_refusal(MHD_HTTP_LENGTH_REQUIRED, "Say how long the request is.");
    }
    if (length && strtoull(length, NULL, 10) > HTTP_MOST_BODY_BYTES) {
        return http_refusal(MHD_HTTP_CONTENT_TOO_LARGE, "The request is over the limit of 32 MB.");
    }
    return (HttpReply){0};
}

static enum MHD_Result send_reply(const HttpServer *server, struct MHD_Connection *connection,
                                  HttpReply reply) {
    struct MHD_Response *response = sk_allocated(
        server->create_response_from_buffer(strlen(reply.text), reply.text, MHD_RESPMEM_MUST_FREE));
    const char *const headers[][2] = {
        {"Content-Type", reply.type},
        {"Content-Security-Policy", reply.policy ? reply.policy : "default-src 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cache-Control", "no-store"}};
    for (size_t i = 0; i < SK_COUNT(headers); i++) {
        server->add_response_header(response, headers[i][0], headers[i][1]);
    }
    const enum MHD_Result result = server->queue_response(connection, reply.status, response);
    server->destroy_response(response);
    return result;
}

static void append(Body *body, const char *bytes, size_t count) {
    body->text = sk_reserve(body->text, &body->capacity, body->size + count + 1, 1);
    memcpy(body->text + body->size, bytes, count);
    body->size += count;
    body->text[body->size] = 0;
}

// Called once with the headers, once for each piece of the body, and once at its end.
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **state) {
    (void)version;
    const HttpServer *server = context;
    Body *body = *state;
    if (!body) {
        const HttpReply refusal = screen(server, connection, url, method);
        if (refusal.status) {
            return send_reply(server, connection, refusal);
        }
        *state = body = sk_alloc(1, sizeof *body);
        append(body, "", 0);
        return MHD_YES;
    }
    if (*piece_size > 0) {
        append(body, piece, *piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    const HttpRequest request = {url + TOKEN_LENGTH + 2,
                                 strcmp(method, MHD_HTTP_METHOD_POST) == 0 ? body->text : NULL};
    return send_reply(server, connection, server->handler(server->context, request));
}

static void on_end(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode how) {
    (void)context, (void)connection, (void)how;
    Body *body = *state;
    if (body) {
        free(body->text);
        free(body);
    }
    *state = NULL;
}

static bool load_library(HttpServer *server, SkError *error) {
    void *library = dlopen(LIBRARY, RTLD_NOW);
    bool ok = library != NULL;
#define X(name) ok = ok && (*(void **)&server->name = dlsym(library, "MHD_" #name));
    LIBRARY_FUNCTIONS(X)
#undef X
    return ok || sk_fail(error, "the studio needs libmicrohttpd 0.9.73 or later: %s", dlerror());
}

static bool draw_token(HttpServer *server, SkError *error) {
    unsigned char bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0) {
        return sk_fail(error, "cannot draw a token: %s", strerror(errno));
    }
    for (size_t i = 0; i < sizeof bytes; i++) {
        snprintf(server->token + 2 * i, 3, "%02x", bytes[i]);
    }
    return true;
}

static bool start(HttpServer *server, int port, SkError *error) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(listener, (struct sockaddr *)&address, size) || listen(listener, MOST_CONNECTIONS) ||
        getsockname(listener, (struct sockaddr *)&address, &size)) {
        sk_fail(error, "cannot listen on port %d: %s; name another --port, or none", port,
                strerror(errno));
        if (listener >= 0) {
            close(listener);
        }
        return false;
    }
    server->port = ntohs(address.sin_port);
    snprintf(server->address, sizeof server->address, "http://127.0.0.1:%u/%s/", server->port,
             server->token);
    server->daemon =
        server->start_daemon(MHD_USE_AUTO, 0, NULL, NULL, on_request, server,
                             MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED,
                             on_end, NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                             MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return server->daemon || sk_fail(error, "cannot start the web server");
}

HttpServer *http_open(int port, HttpHandler *handler, void *context, SkError *error) {
    HttpServer *server = sk_alloc(1, sizeof *server);
    server->handler = handler;
    server->context = context;
    if (load_library(server, error) && draw_token(server, error) && start(server, port, error)) {
        return server;
    }
    free(server);
    return NULL;
}

const char *http_address(const HttpServer *server) {
    return server->address;
}

bool http_serve(HttpServer *server, SkError *error) {
    return server->run_wait(server->daemon, WAIT_MILLISECONDS) == MHD_YES ||
           sk_fail(error, "the web server stopped: %s", strerror(errno));
}

void http_close(HttpServer *server) {
    server->stop_daemon(server->daemon);
    free(server);
}
