#include "repair/consulting.h"

#include "model/opinion.h"
#include "repair/rank.h"

enum { MOST_RIVALS = 5 };

typedef struct {
    Ledger *ledger;
    bool has_opinion;
} Consulting;

static bool is_wanted(const Ledger *ledger) {
    const Pace *pace = ledger->search->pace;
    return !ledger->findings->winner && ledger_has_time(ledger) && !(pace->is_content && pace->is_content(ledger));
}

/* It is asked once, as soon as there are `least` patches that pass and differ. */
static bool seek_opinion(Consulting *consulting, size_t least, Error *err) {
    Ledger *ledger = consulting->ledger;
    bool has_vote = ledger->search->task->report != NULL;
    if (consulting->has_opinion || has_vote || !is_wanted(ledger) || ledger->passed.count < least)
        return true;
    Trials ranked;
    if (!ledger->search->pace->rank(ledger, &ranked, err))
        return false;
    Trials rivals = rank_distinct(ledger->arena, &ranked, MOST_RIVALS);
    while (rivals.count && verdict_refutes(&rivals.items[rivals.count - 1]->verdict))
        rivals.count--;
    if (rivals.count < least)
        return true;
    consulting->has_opinion = true;
    opinion_seek(ledger->search->task, &ledger->findings->suspects, &rivals);
    return ledger->search->pace->after_turn(ledger, false, err);
}

static bool judge_new(Ledger *ledger, const Trials *proposed, Error *err) {
    for (size_t i = 0; i < proposed->count && ledger_has_time(ledger); i++)
        if (!proposed->items[i]->judged && !ledger_judge(ledger, &proposed->items[i], 1, err))
            return false;
    return true;
}

static bool take_turns(Consulting *consulting, const Generator *generator, Error *err) {
    Ledger *ledger = consulting->ledger;
    void *memory = NULL;
    Trials last = {0};
    bool ok = true;
    for (bool is_done = false; ok && !is_done && is_wanted(ledger);) {
        last = ledger_propose(ledger, generator, (Round){.memory = &memory, .last = last, .is_done = &is_done});
        ok = judge_new(ledger, &last, err) && ledger->search->pace->after_turn(ledger, false, err) &&
             seek_opinion(consulting, 2, err);
    }
    if (memory && generator->finish)
        generator->finish(memory);
    return ok;
}

bool consulting_mend(Ledger *ledger, Error *err) {
    const Search *search = ledger->search;
    Consulting consulting = {.ledger = ledger};
    bool ok = true;
    ledger_locate(ledger);
    for (size_t i = 0; ok && i < search->generators.count; i++)
        if (search->generators.items[i]->asks_model)
            ok = take_turns(&consulting, search->generators.items[i], err);
    ok = ok && seek_opinion(&consulting, 1, err);
    ledger->awaits_model = false;
    return ok && (ledger->findings->winner || search->pace->after_turn(ledger, false, err));
}

void consulting_locate(Ledger *ledger) {
    const Search *search = ledger->search;
    const Pace *pace = search->pace;
    if (!search->task->model || search->task->report || ledger->has_reasoned ||
        (!search->only_locates && pace->is_content && pace->is_content(ledger)))
        return;
    ledger->has_reasoned = true;
    for (size_t i = 0; i < search->locators.count; i++) {
        const Locator *locator = search->locators.items[i];
        if (locator->reason && evidence_has(search->task->evidence, locator->needs))
            locator->reason(ledger->arena, search->task, &ledger->findings->suspects, &ledger->findings->reasoning);
    }
    ledger_locate(ledger);
}
