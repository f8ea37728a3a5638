// What is stored, against the same games played straight on the engine.
#include "lab/runner/play.h"
#include "lab/store/read/playback.h"
#include "lab/store/read/results.h"
#include "tests/unit/support/near.h"
#include "tests/unit/support/playing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SEED = 77,
    AGENTS = 14
};

typedef struct {
    char path[64];
    LabStore *store;
    Play play;
    LabEpoch epoch;
} Lab;

static int open_lab(void **state) {
    Lab *lab = *state = sk_alloc(1, sizeof *lab);
    snprintf(lab->path, sizeof lab->path, "%s/skirmish-XXXXXX", P_tmpdir);
    close(mkstemp(lab->path));
    lab->store = lab_open(lab->path, LAB_WRITE, &(SkError){0});
    lab->play = play_shipped("arena", "bt,healer=fsm", "utility", true);
    lab->epoch = (LabEpoch){.match = lab->play.match, .seed = SEED};
    return lab->store == NULL || lab->play.match->scenario.agent_count != AGENTS;
}

static int close_lab(void **state) {
    Lab *lab = *state;
    lab_close(lab->store);
    unlink(lab->path);
    play_close(&lab->play);
    free(lab);
    return 0;
}

static LabProgress play_up_to(Lab *lab, int64_t games, LabDetail detail) {
    LabProgress progress;
    lab->epoch.games = games;
    assert_true(lab_play(lab->store, &(LabPlan){.detail = detail, .jobs = 3}, &lab->epoch, 1,
                         &progress, &(SkError){0}));
    return progress;
}

static void assert_same_agent(const SkAgentResult *read, const SkAgentResult *played) {
    assert_int_equal(read->survived, played->survived);
    assert_int_equal(read->shots, played->shots);
    assert_int_equal(read->hits, played->hits);
    assert_int_equal(read->ticks, played->ticks);
    assert_int_equal(read->stuck_ticks, played->stuck_ticks);
    assert_int_equal(read->dither_ticks, played->dither_ticks);
    assert_int_equal(read->action_changes, played->action_changes);
    assert_near(read->damage_dealt, played->damage_dealt, 1e-3f);
    assert_near(read->damage_taken, played->damage_taken, 1e-3f);
    assert_near(read->healing_given, played->healing_given, 1e-3f);
}

static void results_cover_exactly_what_was_asked(void **state) {
    Lab *lab = *state;
    play_up_to(lab, 12, LAB_LOG_RESULTS);
    const LabEpoch asked = {.id = lab->epoch.id, .games = 9, .shard = {2, 3}};
    LabResults *results = lab_results_open(lab->store, &asked, 3, LAB_WITH_AGENTS);
    for (uint64_t number = 5; number <= 8; number += 3) {
        const LabResult *read = lab_results_next(results);
        const SkGameResult played = play_out(&lab->play, SEED, number);
        assert_int_equal(read->number, number);
        assert_int_equal(read->result.hash, played.hash);
        assert_int_equal(read->result.winner, played.winner);
        assert_int_equal(read->result.agent_ticks, played.agent_ticks);
        assert_string_equal(read->result.reason, played.reason);
        SkAgentResult agents[AGENTS];
        sk_game_agent_results(lab->play.game, agents);
        for (int i = 0; i < AGENTS; i++) {
            assert_same_agent(&read->agents[i], &agents[i]);
        }
    }
    assert_null(lab_results_next(results));
    assert_null(lab_results_next(results));
    assert_true(lab_results_close(results, &(SkError){0}));
}

static void rounds_play_only_what_is_missing(void **state) {
    Lab *lab = *state;
    assert_int_equal(play_up_to(lab, 3, LAB_LOG_ALL).done, 3);
    assert_int_equal(play_up_to(lab, 5, LAB_LOG_RESULTS).done, 2);
    assert_int_equal(play_up_to(lab, 4, LAB_LOG_ALL).done, 1);
    assert_int_equal(play_up_to(lab, 5, LAB_LOG_RESULTS).reused, 5);

    LabEpoch twice[] = {lab->epoch, lab->epoch};
    twice[0].games = 7;
    twice[1].games = 8;
    LabProgress progress;
    assert_true(lab_play(lab->store, &(LabPlan){.detail = LAB_LOG_RESULTS, .jobs = 2}, twice, 2,
                         &progress, &(SkError){0}));
    assert_int_equal(progress.done, 3);
    assert_int_equal(lab_run(lab->store, "SELECT games * 10 + logged FROM epochs", NULL), 84);
}

static const char *agent_name(const SkMatch *match, int32_t agent) {
    if (agent >= SK_FIRST_PROP_TARGET) {
        return match->scenario.rules.props[agent - SK_FIRST_PROP_TARGET].name;
    }
    return agent == SK_NOBODY ? "" : match->scenario.agents[agent].name;
}

static void assert_next_action(LabQuery *row, const SkMatch *match, const SkSpan *span) {
    const SkMatchBrain *brain = &match->brains[span->brain];
    assert_true(lab_next(row));
    assert_string_equal(lab_text_at(row, 0), agent_name(match, span->agent));
    assert_int_equal(lab_int_at(row, 1), span->tick);
    assert_int_equal(lab_int_at(row, 2), span->ticks);
    assert_string_equal(lab_text_at(row, 3), match->host.actions[span->action].name);
    assert_string_equal(lab_text_at(row, 4), agent_name(match, span->target));
    assert_string_equal(lab_text_at(row, 5), SK_SPAN_END_NAMES[span->end]);
    assert_string_equal(lab_text_at(row, 6), brain->name);
    if (span->node >= 0) {
        assert_string_equal(lab_text_at(row, 7), sk_brain_node_method(brain->brain, span->node));
        assert_string_equal(lab_text_at(row, 8), sk_brain_node_name(brain->brain, span->node));
    }
    assert_near(lab_real_at(row, 9), span->at.x, 0.008f);
    assert_near(lab_real_at(row, 10), span->at.y, 0.008f);
}

static void assert_next_event(LabQuery *row, const SkMatch *match, const SkEvent *event) {
    assert_true(lab_next(row));
    assert_int_equal(lab_int_at(row, 0), event->tick);
    assert_string_equal(lab_text_at(row, 1), SK_EVENT_NAMES[event->kind]);
    assert_string_equal(lab_text_at(row, 2), agent_name(match, event->agent));
    assert_string_equal(lab_text_at(row, 3), agent_name(match, event->target));
    assert_near(lab_real_at(row, 4), event->amount, 1e-3f);
}

static void assert_frame(LabPlayback *playback, const SkGame *game) {
    SkPose poses[AGENTS];
    sk_game_poses(game, poses);
    const LabFrame *frame = lab_playback_frame(playback, sk_game_result(game).ticks, &(SkError){0});
    for (int i = 0; i < AGENTS; i++) {
        assert_near((float)frame->poses[i].x / 64, poses[i].at.x, 0.008f);
        assert_near((float)frame->poses[i].y / 64, poses[i].at.y, 0.008f);
        assert_true(frame->poses[i].vitals.health == poses[i].health);
    }
}

static void views_and_tracks_tell_what_happened(void **state) {
    Lab *lab = *state;
    play_up_to(lab, 6, LAB_LOG_ALL);
    const int64_t id = lab_run(lab->store, "SELECT game FROM games WHERE number = 5", NULL);
    LabQuery *actions = lab_query(lab->store,
                                  "SELECT agent, tick, ticks, action, target, outcome, brain,"
                                  " method, node, x, y FROM actions WHERE game = ?",
                                  LAB_VALUES(lab_int(id)));
    LabQuery *events = lab_query(
        lab->store, "SELECT tick, event, agent, target, amount FROM events WHERE game = ?",
        LAB_VALUES(lab_int(id)));
    LabHistory history;
    LabPlayback playback;
    assert_true(lab_history_open(&history, lab->store, id, &(SkError){0}));
    assert_true(lab_playback_open(&playback, &history, &(SkError){0}));
    SkGame *game = lab->play.game;
    sk_game_reset(game, SEED, 5);
    assert_frame(&playback, game);
    for (bool going = true; going;) {
        going = sk_game_step(game);
        const SkStepLog log = sk_game_log(game);
        for (int i = 0; i < log.span_count; i++) {
            assert_next_action(actions, lab->play.match, &log.spans[i]);
        }
        for (int i = 0; i < log.event_count; i++) {
            assert_next_event(events, lab->play.match, &log.events[i]);
        }
        assert_frame(&playback, game);
    }
    assert_false(lab_next(actions) || lab_next(events));
    lab_playback_close(&playback);
    lab_history_close(&history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(results_cover_exactly_what_was_asked, open_lab, close_lab),
        cmocka_unit_test_setup_teardown(rounds_play_only_what_is_missing, open_lab, close_lab),
        cmocka_unit_test_setup_teardown(views_and_tracks_tell_what_happened, open_lab, close_lab),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
