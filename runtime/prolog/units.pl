% plunit's tests, run one at a time with the meaning that plunit gives their options, but without its reporting, which
% takes longer than most tests.
:- module(darn_units, [collect_tests/1, test/5, test_name/2, run_test/3, in_unit/2, leave_unit/1, in_fixture/3]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(limits).
:- use_module(likeness).

:- meta_predicate in_fixture(+, +, 0).
:- dynamic
    test/5,     % Index, Unit, Name, Options, Module:Body
    unit/3.     % Unit, Module, Options

%!  collect_tests(+Selection) is det.
%   Selection is as for run_tests/1, or `all`.
collect_tests(Selection) :-
    forall(selected(Selection, Unit, Name, Options, Body), add_test(Unit, Name, Options, Body)).

selected(Selections, Unit, Name, Options, Body) :-
    is_list(Selections),
    !,
    member(Selection, Selections),
    selected(Selection, Unit, Name, Options, Body).
selected(Unit:Names, Unit, Name, Options, Body) :- !,
    plunit:current_test(Unit, Name, _, Body, Options),
    once(( Names = Name ; is_list(Names), memberchk(Name, Names) )).
selected(Selection, Unit, Name, Options, Body) :-
    ( Selection == all -> true ; Unit = Selection ),
    plunit:current_test(Unit, Name, _, Body, Options).

add_test(Unit, Name, Options, Qualified) :-
    strip_module(Qualified, Module, Body),
    flag('$darn_tests', Index, Index + 1),
    assertz(test(Index, Unit, Name, Options, Module:Body)),
    (   unit(Unit, _, _)
    ->  true
    ;   once(plunit:current_test_unit(Unit, UnitOptions)),
        assertz(unit(Unit, Module, UnitOptions))
    ).

test_name(Index, Text) :-
    test(Index, Unit, Name, _, _),
    format(string(Text), '~w:~w', [Unit, Name]).

:- multifile prolog:assertion_failed/2.
:- dynamic prolog:assertion_failed/2.

prolog:assertion_failed(_, Goal) :-
    is_limited,
    stop(assertion(Goal)).

fixture_limit(limit(100_000_000, 10_000)).

%!  in_unit(+Index, !Open) is det.
%   Open is open(Unit, Readiness), for the unit whose setup is in force; it begins as open(none, skipped).
in_unit(Index, Open) :-
    test(Index, Unit, _, _, _),
    (   arg(1, Open, some(Unit))
    ->  true
    ;   leave_unit(Open),
        unit(Unit, Module, Options),
        readiness(Module, Options, Readiness),
        nb_setarg(1, Open, some(Unit)),
        nb_setarg(2, Open, Readiness)
    ).

readiness(_, [], ready) :- !.
readiness(Module, Options, Readiness) :-
    fixture_limit(Limit),
    (   limited(is_wanted(Module, Options), Limit, false)
    ->  Readiness = skipped
    ;   limited(option_goal(setup, Module, Options), Limit, true)
    ->  Readiness = ready
    ;   Readiness = broken
    ).

leave_unit(Open) :-
    (   Open = open(some(Unit), ready),
        unit(Unit, Module, Options),
        memberchk(cleanup(Goal), Options)
    ->  fixture_limit(Limit),
        limited(Module:Goal, Limit, _)
    ;   true
    ).

is_wanted(Module, Options) :-
    \+ memberchk(blocked(_), Options),
    \+ memberchk(fixme(_), Options),
    option_goal(condition, Module, Options).

option_goal(Name, Module, Options) :-
    Option =.. [Name, Goal],
    (   memberchk(Option, Options)
    ->  once(Module:Goal)
    ;   true
    ).

%!  in_fixture(+Module, +Options, :Goal) is semidet.
in_fixture(Module, Options, Goal) :-
    option_goal(setup, Module, Options),
    (   memberchk(cleanup(Cleanup), Options)
    ->  setup_call_cleanup(true, once(Goal), ignore(catch(Module:Cleanup, error(_, _), true)))
    ;   once(Goal)
    ).

%!  run_test(+Index-Open, +Limit, -Outcome) is det.
%   Outcome is passed(Determinism), skipped, failed(Why, Closeness), or an ending of limited/3 but true and false.
run_test(Index-Open, Limit, Outcome) :-
    in_unit(Index, Open),
    arg(2, Open, Readiness),
    (   Readiness == ready
    ->  test(Index, _, _, Options, Module:Body),
        limited(instances(Module, Options, Body, Own), Limit, Ending),
        outcome(Ending, Own, Outcome)
    ;   Readiness == skipped
    ->  Outcome = skipped
    ;   Outcome = failed(setup, 0)
    ).

outcome(true, Outcome, Outcome) :- !.
outcome(false, _, failed(setup, 0)) :- !.
outcome(assertion(Goal), _, failed(assertion(Goal), Closeness)) :- !,
    strip_module(Goal, _, Comparison),
    comparison_closeness(Comparison, Closeness).
outcome(Ending, _, Ending).

instances(Module, Options, Body, Outcome) :-
    (   memberchk(forall(Generator), Options)
    ->  findall(Own, ( Module:Generator, instance(Module, Options, Body, Own), Own \== skipped ), Outcomes),
        combined(Outcomes, Outcome)
    ;   instance(Module, Options, Body, Outcome)
    ).

combined([], skipped) :- !.
combined(Outcomes, failed(Why, Closeness)) :-
    memberchk(failed(Why, _), Outcomes),
    !,
    findall(Share, ( member(Outcome, Outcomes), share(Outcome, Share) ), Shares),
    mean(Shares, Closeness).
combined(Outcomes, passed(Determinism)) :-
    (   memberchk(passed(choicepoint), Outcomes)
    ->  Determinism = choicepoint
    ;   Determinism = as_declared
    ).

share(passed(_), 1).
share(failed(_, Closeness), Closeness).

instance(Module, Options, Body, Outcome) :-
    (   \+ is_wanted(Module, Options)
    ->  Outcome = skipped
    ;   in_fixture(Module, Options, judged(Options, Module, Module:Body, Own))
    ->  Outcome = Own
    ;   Outcome = failed(setup, 0)
    ).

judged(Options, _, Goal, Outcome) :-
    ( memberchk(all(Comparison), Options), Kind = all ; memberchk(set(Comparison), Options), Kind = set ),
    !,
    Comparison =.. [Operator, Template, Listed],
    findall(Template, Goal, Found),
    arranged(Kind, Found, Answers),
    arranged(Kind, Listed, Wanted),
    (   all_hold(Wanted, Answers, Operator)
    ->  Outcome = passed(as_declared)
    ;   answers_closeness(Answers, Wanted, Closeness),
        Outcome = failed(wrong(Answers, Wanted), Closeness)
    ).
judged(Options, _, Goal, Outcome) :-
    memberchk(fail, Options),
    !,
    (   call(Goal)
    ->  Outcome = failed(succeeded, 0)
    ;   Outcome = passed(as_declared)
    ).
judged(Options, _, Goal, Outcome) :-
    memberchk(throws(Wanted), Options),
    !,
    catch(ignore(Goal), Ball, ( nonvar(Wanted), subsumes_term(Wanted, Ball) -> true ; pass_on(Ball) )),
    (   var(Ball)
    ->  Outcome = failed(no_exception, 0)
    ;   subsumes_term(Wanted, Ball)
    ->  Outcome = passed(as_declared)
    ;   throw(Ball)
    ).
judged(Options, Module, Goal, Outcome) :-
    (   call_cleanup(Goal, HasEnded = true),
        determinism(HasEnded, Options, Determinism)
    ->  compared(Options, Module, Determinism, Outcome)
    ;   Outcome = failed(no_answer, 0)
    ).

determinism(HasEnded, Options, Determinism) :-
    (   ( HasEnded == true ; memberchk(nondet, Options) )
    ->  Determinism = as_declared
    ;   Determinism = choicepoint
    ).

compared(Options, Module, Determinism, Outcome) :-
    (   member(true(Stated), Options),
        stated_comparison(Stated, Comparison),
        \+ Module:Comparison
    ->  comparison_closeness(Comparison, Closeness),
        Outcome = failed(untrue(Comparison), Closeness)
    ;   Outcome = passed(Determinism)
    ).

% A later plunit keeps a list of them, each with the name of its variable.
stated_comparison(Stated, Comparison) :-
    (   is_list(Stated)
    ->  member(Each, Stated),
        stated_comparison(Each, Comparison)
    ;   subsumes_term(cmp(_, _), Stated)
    ->  Stated = cmp(_, Comparison)
    ;   Comparison = Stated
    ).

arranged(all, List, List).
arranged(set, List, Set) :-
    sort(List, Set).

all_hold([], [], _).
all_hold([Wanted|Others], [Answer|Answers], Operator) :-
    call(Operator, Wanted, Answer),
    all_hold(Others, Answers, Operator).
