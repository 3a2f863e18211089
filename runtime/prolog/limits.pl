% Running the user's goals so that they end. A count of inferences stops most loops at once, and alike on every run. A
% watchdog stops those that make few inferences, and kills the process if even that is ignored.
:- module(darn_limits,
          [ start_limits/0, limited/3, is_limited/0, met_own_limit/0, stop/1, pass_on/1, unless_stopped_late/1,
            with_stack_limit/2
          ]).
:- set_module(base(system)).
:- use_module(library(unix), [kill/2]).

:- meta_predicate limited(0, +, -), unless_stopped_late(0), with_stack_limit(+, 0).
:- public own_limit/3.

tick_seconds(0.004).
% A goal that sleeps or waits takes no processor time. The machine may be busy, so the clock is given far more.
wall_seconds(Seconds, Wall) :- Wall is Seconds * 4 + 1.
kill_seconds(Seconds, Wall) :- Wall is Seconds * 4 + 4.
library_seconds(5).

start_limits :-
    thread_self(Worker),
    thread_create(watch(Worker, idle), _, [detached(true)]).

%!  limited(:Goal, +Limit, -Ending) is det.
%   Limit is limit(Inferences, Milliseconds). Ending is true, false, error(Ball), halted(Status), endless or overflow.
limited(Goal, limit(Steps, Ms), Ending) :-
    Seconds is Ms / 1000.0,
    catch(setup_call_cleanup(begin_run(Seconds), counted(Goal, Steps, Own), set_flag('$darn_run', 0)),
          Ball,
          caught(Ball, Own)),
    finish_autoloads,
    nb_getval('$darn_stop', Stop),
    (   Stop == none
    ->  Ending = Own
    ;   Ending = Stop
    ).

begin_run(Seconds) :-
    nb_setval('$darn_stop', none),
    nb_setval('$darn_own_limit', false),
    statistics(inferences, Serial),
    set_flag('$darn_seconds', Seconds),
    set_flag('$darn_run', Serial).

counted(Goal, Steps, Ending) :-
    (   call_with_inference_limit(Goal, Steps, Result)
    ->  (   Result == inference_limit_exceeded
        ->  Ending = endless
        ;   Ending = true
        )
    ;   Ending = false
    ).

caught(Ball, Ending) :-
    (   is_overflow(Ball)
    ->  Ending = overflow
    ;   Ball == time_limit_exceeded
    ->  Ending = endless
    ;   Ending = error(Ball)
    ).

is_overflow(Ball) :-
    subsumes_term(error(resource_error(_), _), Ball).

is_limited :-
    get_flag('$darn_run', Serial),
    Serial \== 0.

%!  stop(+Ending)
%   Ends the limited goal so, even if something catches the exception.
stop(Ending) :-
    (   nb_current('$darn_stop', none)
    ->  nb_setval('$darn_stop', Ending)
    ;   true
    ),
    throw('$darn_stop').

%!  pass_on(+Ball) is det.
%   Throws it again if it is ours. A full stack is ours too: a handler near its top would only fill it again.
pass_on(Ball) :-
    (   is_ours(Ball)
    ->  throw(Ball)
    ;   is_limited,
        is_overflow(Ball)
    ->  stop(overflow)
    ;   Ball == time_limit_exceeded
    ->  note_own_limit
    ;   true
    ).

is_ours(Ball) :-
    ( Ball == '$darn_stop' ; Ball == inference_limit_exceeded ),
    !.

%!  unless_stopped_late(:Goal) is semidet.
%   A limit that is met inside a callback from C can come out only after its run, as from the next write to a stream.
unless_stopped_late(Goal) :-
    catch(Goal, Ball, ( \+ is_ours(Ball), throw(Ball) )).

%!  met_own_limit is semidet.
%   The last run looped until the user's own code stopped it, so its steps say nothing of what it takes to pass.
met_own_limit :-
    nb_current('$darn_own_limit', true).

own_limit(Goal, Steps, Result) :-
    call_with_inference_limit(Goal, Steps, Own),
    (   Own == inference_limit_exceeded
    ->  note_own_limit
    ;   true
    ),
    Result = Own.

note_own_limit :-
    nb_setval('$darn_own_limit', true).

% A handler that catches everything would swallow the limits.
watched_goal(catch(Goal, Ball, Handler), catch(Goal, Ball, (darn_limits:pass_on(Ball), Handler))) :-
    \+ subsumes_term((darn_limits:pass_on(_), _), Handler).
watched_goal(call_with_inference_limit(Goal, Steps, Result), darn_limits:own_limit(Module:Goal, Steps, Result)) :-
    prolog_load_context(module, Module).

:- multifile user:goal_expansion/2, user:prolog_load_file/2, user:exception/3.
:- dynamic user:goal_expansion/2, user:prolog_load_file/2, user:exception/3, autoload_begun/1.

user:goal_expansion(Goal, Watched) :-
    watched_goal(Goal, Watched),
    prolog_load_context(module, Module),
    module_property(Module, class(Class)),
    memberchk(Class, [user, test]).

% A library that is stopped as it autoloads stays half loaded. So the count is lifted, and the watchdog waits.
user:prolog_load_file(_, _) :-
    is_limited,
    current_prolog_flag(max_tagged_integer, Endless),
    '$inference_limit_false'(Endless),
    get_flag('$darn_seconds', Seconds),
    library_seconds(Least),
    Longer is max(Seconds, Least),
    set_flag('$darn_seconds', Longer),
    fail.

% A predicate whose autoload is cut short stays undefined for later runs, unless it is asked for again.
user:exception(undefined_predicate, Indicator, _) :-
    assertz(autoload_begun(Indicator)),
    fail.

finish_autoloads :-
    forall(retract(autoload_begun(Indicator)), finish_autoload(Indicator)).

finish_autoload(Indicator) :-
    strip_module(user:Indicator, Module, Name/Arity),
    functor(Head, Name, Arity),
    ignore(catch(predicate_property(Module:Head, defined), _, true)).

watch(Worker, Seen) :-
    tick_seconds(Tick),
    sleep(Tick),
    get_flag('$darn_run', Serial),
    thread_statistics(Worker, cputime, Busy),
    get_time(Now),
    (   Seen = run(Serial, BusyBefore, Before)
    ->  Used is Busy - BusyBefore,
        Waited is Now - Before,
        enforce(Worker, Serial, Used, Waited),
        watch(Worker, Seen)
    ;   Serial == 0
    ->  watch(Worker, idle)
    ;   watch(Worker, run(Serial, Busy, Now))
    ).

enforce(Worker, Serial, Used, Waited) :-
    get_flag('$darn_seconds', Seconds),
    wall_seconds(Seconds, Wall),
    kill_seconds(Seconds, Last),
    (   Waited > Last
    ->  current_prolog_flag(pid, Process),
        kill(Process, kill)
    ;   ( Used > Seconds ; Waited > Wall )
    ->  thread_signal(Worker, stop_run(Serial))
    ;   true
    ).

stop_run(Serial) :-
    (   get_flag('$darn_run', Serial)
    ->  stop(endless)
    ;   true
    ).

%!  with_stack_limit(+Bytes, :Goal) is semidet.
%   The user's own limit holds where it is lower.
with_stack_limit(Bytes, Goal) :-
    current_prolog_flag(stack_limit, Own),
    Lower is min(Own, Bytes),
    setup_call_cleanup(set_prolog_flag(stack_limit, Lower), once(Goal), set_prolog_flag(stack_limit, Own)).
