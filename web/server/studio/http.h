// A web server for one user on this machine. It listens on loopback, and hands on only requests
// that carry its token as the first part of their path, name it as their host, and come from its
// own pages.
#pragma once

#include "sim/base/error.h"

enum {
    HTTP_MOST_BODY_BYTES = 32 * 1024 * 1024
};

typedef struct {
    const char *path; // after the token and its slash
    const char *body; // NULL for a GET
} HttpRequest;

typedef struct {
    unsigned status;
    const char *type;
    char *text;         // the server frees it
    const char *policy; // a Content-Security-Policy; NULL allows nothing
} HttpReply;

typedef HttpReply HttpHandler(void *context, HttpRequest request);

typedef struct HttpServer HttpServer;

// Port 0 is any free one. NULL on errors.
HttpServer *http_open(int port, HttpHandler *handler, void *context, SkError *error);
// With the token, and a last slash.
const char *http_address(const HttpServer *server);
// Waits a moment for requests, and answers them on the caller's thread.
bool http_serve(HttpServer *server, SkError *error);
void http_close(HttpServer *server);

HttpReply http_refusal(unsigned status, const char *reason);
