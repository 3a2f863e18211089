% Running some of the tests on each of many variants.
:- module(darn_jobs, [run_jobs/2]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(likeness).
:- use_module(outcomes).
:- use_module(swapping).
:- use_module(units).

run_jobs(Request, Results) :-
    get_time(Now),
    (   Request.left_ms < 0
    ->  Deadline = inf
    ;   Deadline is Now + Request.left_ms / 1000
    ),
    findall(Result, ( member(Job, Request.jobs), job_results(Job, Request.is_whole, Deadline, Result) ), Results).

job_results(Job, _, Deadline, []) :-
    get_dict(rough, Job, true),
    get_time(Now),
    Now > Deadline,
    !.
job_results(Job, true, _, [Result]) :- !,
    _{variant: Variant, steps: [Steps], ms: [Ms]} :< Job,
    findall(Index-limit(Steps, Ms), test(Index, _, _, _, _), Plan),
    results(Variant, Plan, inf, Results),
    length(Plan, Count),
    whole_result(Results, Count, Result).
job_results(Job, false, _, Results) :-
    _{variant: Variant, tests: Tests, steps: Steps, ms: Times, tolerance: Tolerance} :< Job,
    plan(Tests, Steps, Times, Plan),
    results(Variant, Plan, Tolerance, Results).

plan([], [], [], []).
plan([Index|Tests], [Most|Steps], [Ms|Times], [Index-limit(Most, Ms)|Plan]) :-
    plan(Tests, Steps, Times, Plan).

results(Variant, Plan, Tolerance, Results) :-
    Open = open(none, skipped),
    (   with_variant(Variant, ( run_plan(Plan, Open, Tolerance, Found), leave_unit(Open) ))
    ->  Results = Found
    ;   Results = [[crashed, 0]]
    ).

run_plan([], _, _, []).
run_plan([Index-Limit|Plan], Open, Tolerance, [Result|Results]) :-
    findall(Own, ( run_test(Index-Open, Limit, Outcome), outcome_result(Outcome, Own) ), [Result]),
    Result = [Status, _],
    (   memberchk(Status, [passed, skipped])
    ->  run_plan(Plan, Open, Tolerance, Results)
    ;   Status \== hung,
        Tolerance > 1
    ->  ( Tolerance == inf -> Left = inf ; Left is Tolerance - 1 ),
        run_plan(Plan, Open, Left, Results)
    ;   Results = []
    ).

% Where the program could not be read, the engine knows all the tests as one.
whole_result(_, 0, [crashed, 0]) :- !.
whole_result(Results, _, [passed, 1]) :-
    memberchk([passed, _], Results),
    forall(member([Status, _], Results), memberchk(Status, [passed, skipped])),
    !.
whole_result(Results, Count, [failed, Closeness]) :-
    findall(Share, member([_, Share], Results), Shares),
    mean(Shares, Mean),
    length(Results, Run),
    Closeness is Mean * Run / (Count + 1).
