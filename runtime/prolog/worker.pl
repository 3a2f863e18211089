% The warm worker. It is the init file of the user's own swipl command, which goes on to load the program and the tests
% as usual. Where that calls run_tests, or with --cases once the files are loaded, the worker takes over for good.
:- module(darn_worker, []).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(library(plunit), []).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(library(unix), [dup/2, kill/2]).
:- use_module(channel).
:- use_module(exploring).
:- use_module(feeding).
:- use_module(jobs).
:- use_module(limits).
:- use_module(loading).
:- use_module(patching).
:- use_module(program).
:- use_module(state).
:- use_module(surveying).
:- use_module(swapping).
:- use_module(units).

:- dynamic connection/3.    % In, Out, the fields of `start`
:- public loaded/0.
:- initialization(start).

channel_descriptor(100).
most_attempts(3).
% For variants, which have a count of steps to stop them too.
stack_bytes(256_000_000).

start :-
    getenv('_DARN_SWIPL', _),
    !,
    connect(In, Out),
    receive(In, Settings),
    assertz(connection(In, Out, Settings)),
    send(Out, hello, _{}),
    wrap_predicate(system:halt(Status), darn, _, darn_worker:halting(Status)),
    (   Settings.cases == true
    ->  prepare_feeding
    ;   forall(runs_tests(Head, Selection), wrap_predicate(plunit:Head, darn, _, darn_worker:serve(tests(Selection))))
    ),
    Seconds is Settings.hang_ms / 1000,
    watch_loading(Seconds, serve),
    forall(( getenv('_DARN_INIT_FILE', File), File \== none ), load_files(user:File, [])).
start.

connect(In, Out) :-
    channel_descriptor(Descriptor),
    open('/dev/null', read, In, [type(binary)]),
    open('/dev/null', write, Out, [type(binary)]),
    dup(Descriptor, In),
    dup(Descriptor, Out).

runs_tests(run_tests, all).
runs_tests(run_tests(Selection), Selection).
runs_tests(run_tests(Selection, _), Selection) :-
    current_predicate(plunit:run_tests/2).

loaded :-
    connection(_, _, Settings),
    (   Settings.cases == true
    ->  serve(cases)
    ;   true
    ).

halting(Status) :-
    (   is_limited
    ->  stop(halted(Status))
    ;   serve(halted)
    ).

%!  serve(+Occasion)
%   Never returns. Occasion is tests(Selection) or cases; or else halted, missing(File), reads(Place) or endless(Place).
serve(Occasion) :-
    mutex_lock(darn_serving),
    connection(In, Out, Settings),
    catch(( get_ready(Occasion, Settings),
            answer_all(In, Out, Occasion, Settings)
          ),
          Ball,
          ( format(string(Reason), '~q', [Ball]),
            send(Out, trouble, _{reason: Reason})
          )),
    % The user's at_halt/1 hooks are not to run.
    current_prolog_flag(pid, Process),
    kill(Process, kill).

get_ready(Occasion, Settings) :-
    end_of_loading,
    index_program(Settings.root, Settings.sources),
    forall(Occasion = tests(Selection), collect_tests(Selection)),
    forall(Occasion = cases, begin_feeding),
    keep_variants([]),
    remember_state,
    start_limits.

% A limit that comes out late may do so anywhere in an answer, and only once. So the answer is made again.
answer_all(In, Out, Occasion, Settings) :-
    most_attempts(Attempts),
    repeat,
    (   receive(In, Request)
    ->  atom_string(Type, Request.type),
        (   between(1, Attempts, _),
            unless_stopped_late(answer(Type, Request, Occasion, Settings, Reply))
        ->  send(Out, Type, Reply)
        ;   throw(unanswered(Type))
        ),
        fail
    ;   !
    ).

answer(survey, _, Occasion, Settings, Reply) :-
    load_diagnostics(Settings.root, Diagnostics),
    load_notes(Settings.root, Notes),
    survey(Occasion, Diagnostics, Settings, Own),
    put_dict(notes, Own, Notes, Reply).
answer(ready, _, Occasion, Settings, _{is_ready: IsReady}) :-
    (   memberchk(Occasion, [tests(_), cases]),
        load_diagnostics(Settings.root, [])
    ->  IsReady = true
    ;   IsReady = false
    ).
answer(load, Request, _, _, _{errors: Errors, restarts: Restarts}) :-
    findall(Effect, ( member(Patch, Request.patches), patch_effect(Patch, Request.is_broken, Effect) ), Effects),
    keep_variants(Effects),
    findall(Own, ( member(Effect, Effects), effect_errors(Effect, Own) ), Errors),
    findall(Number, variant(Number, restart), Restarts).
answer(run, Request, _, _, _{results: Results}) :-
    stack_bytes(Bytes),
    with_stack_limit(Bytes, run_jobs(Request, Results)).
answer(feed, Request, _, _, Reply) :-
    feed(Request, Reply).
answer(vary, Request, _, _, _{inputs: Inputs}) :-
    inputs_like(Request, Inputs).
answer(explore, Request, _, _, Reply) :-
    stack_bytes(Bytes),
    with_stack_limit(Bytes, explore(Request.seed, Request.steps, Reply)).

effect_errors(refused(File, Line), [_{file: Name, line: Line}]) :-
    Line > 0,
    !,
    atom_string(File, Name).
effect_errors(refused(_, _), [_{line: 0}]) :- !.
effect_errors(_, []).

survey(cases, Diagnostics, _, Reply) :-
    (   has_read_input(Place)
    ->  format(string(Reason), '~w reads the input while the program is loaded', [Place]),
        Reply = _{unfit: Reason}
    ;   Reply = _{diagnostics: Diagnostics}
    ).
survey(_, Diagnostics, _, _{diagnostics: Diagnostics, tests: [_{status: crashed}]}) :-
    Diagnostics \== [].
survey(tests(_), _, Settings, _{trouble: Trouble, remedy: "mend it first: a test that cannot be read is not run"}) :-
    error_elsewhere(Settings.root, Trouble).
survey(tests(_), _, Settings, Reply) :-
    test(_, _, _, _, _),
    !,
    survey_tests(Settings, Reply).
survey(missing(File), _, _, _{trouble: Trouble, remedy: "run darn in the folder where that command works"}) :-
    format(string(Trouble), 'no test was run: swipl cannot find ~w', [File]).
survey(Occasion, _, Settings, _{trouble: Trouble, remedy: Remedy}) :-
    Settings.cases == false,
    trouble(Occasion, Trouble, Remedy).
survey(_, _, Settings, _{unfit: Reason}) :-
    (   Settings.cases == true
    ->  Reason = "the program does its work while it is loaded, and not in an initialization goal"
    ;   Reason = "the command does not call plunit's run_tests"
    ).

trouble(tests(_), "no test was run: run_tests finds none", Remedy) :-
    (   current_prolog_flag(argv, Words),
        member(Word, Words),
        file_name_extension(_, plt, Word),
        \+ ( source_file(Path), same_file(Path, Word) )
    ->  format(string(Remedy), 'swipl takes ~w for an argument; load it with: -g "consult(~q)"', [Word, Word])
    ;   Remedy = "name the file with the tests on the command line, or load it with -g \"load_test_files([])\""
    ).
trouble(reads(Place), Trouble, Remedy) :-
    format(string(Trouble), 'no test was run: ~w keeps reading standard input', [Place]),
    main_remedy(Remedy).
trouble(endless(Place), Trouble, Remedy) :-
    format(string(Trouble), 'no test was run: ~w does not end', [Place]),
    main_remedy(Remedy).
trouble(halted, Trouble, Remedy) :-
    current_prolog_flag(os_argv, Words),
    once(( member(Word, Words), sub_atom(Word, _, _, _, run_tests) )),
    Trouble = "no test was run: swipl halts before it gets to run_tests",
    main_remedy(Remedy).

main_remedy("a file that the tests load should only define predicates; start the program with -g main instead").
