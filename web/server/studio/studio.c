// Serves the studio's page, and routes its calls to their handlers.
#include "web/server/studio/studio.h"

#include "web/server/page.h"
#include "web/server/studio/calls.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    CallHandler *handler;
} CALLS[] = {
    {"api/list", call_list},     {"api/open", call_open},       {"api/save", call_save},
    {"api/tables", call_tables}, {"api/starter", call_starter}, {"api/scene", call_scene},
    {"api/check", call_check},   {"api/curve", call_curve},     {"api/layout", call_layout},
    {"api/play", call_play},     {"api/test", call_test},       {"api/names", call_names},
};

static const char HTML[] = "text/html; charset=utf-8";

// Both pages hold their own code. A game's gets no way to call the studio.
#define SELF_CONTAINED                                                                             \
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src "    \
    "data:; base-uri 'none'; "
static const char PAGE_POLICY[] =
    SELF_CONTAINED "connect-src 'self'; frame-src 'self'; frame-ancestors 'none'";
static const char GAME_POLICY[] = SELF_CONTAINED "connect-src data:; frame-ancestors 'self'";

static HttpReply answer_call(Studio *studio, CallHandler *handler, const char *body) {
    SkError error = {0};
    cJSON *request = sk_json_parse(body, "request", &error);
    Call call = {studio, sk_json_root(request, "request"), cJSON_CreateObject(), &error, {0}};
    const bool ok = request && sk_json_object(&call.request, &error) && handler(&call);
    const HttpReply reply =
        ok ? (HttpReply){MHD_HTTP_OK, "application/json",
                         sk_allocated(cJSON_PrintUnformatted(call.reply)), NULL}
           : http_refusal(error.kind == SK_FAILED ? MHD_HTTP_INTERNAL_SERVER_ERROR
                                                  : MHD_HTTP_BAD_REQUEST,
                          error.text);
    cJSON_Delete(request);
    cJSON_Delete(call.reply);
    sk_arena_free(&call.arena);
    return reply;
}

static HttpReply answer_with_page(void) {
    SkError error = {0};
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    const bool ok = web_write_page(out, "studio", "Skirmish studio", NULL, &error);
    fclose(out);
    if (!ok) {
        free(text);
        return http_refusal(MHD_HTTP_INTERNAL_SERVER_ERROR, error.text);
    }
    return (HttpReply){MHD_HTTP_OK, HTML, text, PAGE_POLICY};
}

HttpReply studio_answer(void *context, HttpRequest request) {
    Studio *studio = context;
    if (request.body) {
        const int row = sk_find_row(request.path, CALLS, SK_COUNT(CALLS), sizeof *CALLS);
        return row >= 0 ? answer_call(studio, CALLS[row].handler, request.body)
                        : http_refusal(MHD_HTTP_NOT_FOUND, "No such call.");
    }
    if (studio->game_page && strcmp(request.path, "game") == 0) {
        return (HttpReply){MHD_HTTP_OK, HTML, sk_format("%s", studio->game_page), GAME_POLICY};
    }
    return *request.path ? http_refusal(MHD_HTTP_NOT_FOUND, "No such page.") : answer_with_page();
}

void studio_free(Studio *studio) {
    free(studio->game_page);
}
