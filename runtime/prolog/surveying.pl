% The first run of the tests: their results, their cost, and their coverage.
:- module(darn_surveying, [survey_tests/2]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(coverage).
:- use_module(limits).
:- use_module(outcomes).
:- use_module(swapping).
:- use_module(units).

% Most tests that take long never end, so they are cut short, and sooner once one has been.
first_hang_ms(2000).
later_hang_ms(100).
hasty_stack_bytes(64_000_000).
endless_steps(1_000_000_000_000).
traced_steps_if_endless(20_000).
tracing_factor(20).

%!  survey_tests(+Settings, -Reply:dict) is det.
survey_tests(Settings, Reply) :-
    first_runs(Settings, Runs),
    (   member(run(Index, halted(0), _, _), Runs)
    ->  test_name(Index, Name),
        format(string(Trouble), 'halt/1 is called in the test ~w, so the command exits with 0 whatever fails', [Name]),
        Reply = _{trouble: Trouble, remedy: "leave halting to the command line, as in: -g run_tests -t halt"}
    ;   with_tracing(traces(Runs, Traced)),
        reply(Traced, Reply)
    ).

first_runs(Settings, Runs) :-
    Settings.test_ms > 0,
    !,
    runs(hang(Settings.test_ms, Settings.test_ms), Runs).
first_runs(_, Runs) :-
    first_hang_ms(First),
    later_hang_ms(Later),
    hasty_stack_bytes(Bytes),
    with_stack_limit(Bytes, runs(hang(First, Later), Runs)).

runs(Hang, Runs) :-
    Open = open(none, skipped),
    with_variant(0, ( findall(Run, timed_run(Open, Hang, Run), Runs), leave_unit(Open) )).

timed_run(Open, Hang, run(Index, Outcome, Ms, Steps)) :-
    test(Index, _, _, _, _),
    in_unit(Index, Open),
    Hang = hang(Limit, Later),
    endless_steps(Endless),
    measured(run_test(Index-Open, limit(Endless, Limit), Outcome), OwnMs, OwnSteps),
    (   fails(Outcome),
        met_own_limit
    ->  Ms = 0,
        Steps = 0
    ;   Ms = OwnMs,
        Steps = OwnSteps
    ),
    (   outcome_result(Outcome, [hung, _])
    ->  nb_setarg(1, Hang, Later)
    ;   true
    ).

measured(Goal, Ms, Steps) :-
    statistics(cputime, Start),
    statistics(inferences, Before),
    once(Goal),
    statistics(inferences, After),
    statistics(cputime, End),
    Ms is (End - Start) * 1000,
    Steps is After - Before.

traces(Runs, Traced) :-
    Open = open(none, skipped),
    findall(Each, ( member(Run, Runs), traced_run(Open, Run, Each) ), Traced),
    leave_unit(Open).

% A first run may have autoloaded libraries, so the traced one can be the better measure.
traced_run(Open, run(Index, Outcome, Ms, Steps), run(Index, Outcome, LeastMs, LeastSteps)-Trace) :-
    tracing_factor(Factor),
    traced_steps_if_endless(Few),
    first_hang_ms(Least),
    in_unit(Index, Open),
    (   outcome_result(Outcome, [hung, _])
    ->  run_test(Index-Open, limit(Few, Least), _),
        LeastMs = Ms,
        LeastSteps = 0
    ;   MostSteps is Few + Steps * Factor,
        MostMs is Least + Ms * Factor,
        measured(run_test(Index-Open, limit(MostSteps, MostMs), _), TracedMs, TracedSteps),
        LeastMs is min(Ms, TracedMs),
        LeastSteps is min(Steps, TracedSteps)
    ),
    take_trace(Trace).

fails(Outcome) :-
    Outcome \= passed(_),
    Outcome \== skipped.

reply(Traced, _{tests: Tests, places: Places, steps: Steps, frames: Frames}) :-
    findall(Hit, ( member(run(_, Outcome, _, _)-trace(Hits, _), Traced), fails(Outcome), member(Hit, Hits) ), AllHits),
    sort(AllHits, Entered),
    trace_places(trace(Entered, none), Entered, Places),
    findall(Test, ( member(Run-Trace, Traced), test_reply(Run, Trace, Entered, Places, Test) ), Tests),
    findall(Count, member(run(_, _, _, Count)-_, Traced), Steps),
    (   member(run(_, error(_), _, _)-Crash, Traced)
    ->  trace_frames(Crash, Frames)
    ;   Frames = []
    ).

test_reply(run(Index, Outcome, Ms, _), Trace, Entered, Places, Test) :-
    test_name(Index, Name),
    outcome_result(Outcome, [Status, Closeness]),
    trace_places(Trace, Entered, Own),
    marks(Places, Own, Marks),
    string_codes(Covered, Marks),
    Plain = _{name: Name, status: Status, closeness: Closeness, ms: Ms, covered: Covered},
    (   outcome_detail(Outcome, Detail)
    ->  put_dict(detail, Plain, Detail, Test)
    ;   Test = Plain
    ).

% Both lists are sorted.
marks([], _, []).
marks([Place|Places], [Own|Others], Marks) :-
    Own @< Place,
    !,
    marks([Place|Places], Others, Marks).
marks([Place|Places], Own, [Mark|Marks]) :-
    (   Own = [Place|_]
    ->  Mark = 0'1
    ;   Mark = 0'0
    ),
    marks(Places, Own, Marks).
