% Runs patches that pass the tests against each other, on queries like those that the tests make.
:- module(darn_exploring, [explore/3]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(limits).
:- use_module(mishaps).
:- use_module(outcomes).
:- use_module(program).
:- use_module(swapping).
:- use_module(units).
:- use_module(varying).

most_queries(150).
most_answers(25).
most_instances(4).
query_ms(200).
% After so many queries that do not end, a variant's others get a share of the steps.
most_hangs(6).
share_after_hangs(10).

%!  explore(+Seed, +Steps, -Reply:dict) is det.
explore(Seed, Steps, _{inputs: Inputs, answers: Answers}) :-
    query_ms(Ms),
    Limit = limit(Steps, Ms),
    findall(Index-Goal, ( test(Index, _, _, _, _), seed_of(Index, Limit, Goal) ), Asked),
    findall(Opened, ( member(Query, Asked), opened(Query, Asked, Opened) ), Seeds),
    most_queries(Count),
    varied(Seeds, Count, Seed, Queries),
    findall(Text, ( member(_-Goal, Queries), query_text(Goal, Text) ), Texts),
    append(Texts, ["the tests themselves"], Inputs),
    findall(Column, ( variant(Variant, _), column(Variant, Queries, Limit, Column) ), Columns),
    findall(Mode, ( member(Query, Queries), query_mode(Query, Seeds, Mode) ), Modes),
    marked(Columns, Modes, Answers).

% Which predicate a query asks, and for which arguments; and whether a test asks just that.
query_mode(Query, Seeds, Mode-IsTested) :-
    Query = _-Goal,
    Goal =.. [Name|Arguments],
    findall(Position, ( nth1(Position, Arguments, Argument), \+ ground(Argument) ), Outputs),
    Mode = Name-Outputs,
    ( member(Seed, Seeds), Seed =@= Query -> IsTested = true ; IsTested = false ).

query_text(Goal, Text) :-
    shown(Goal, Shown),
    format(string(Text), '?- ~w.', [Shown]).

% The goals of a test that call the program. The others are run, since they may make the arguments.
seed_of(Index, Limit, Goal) :-
    test(Index, _, _, Options, Module:Head),
    \+ memberchk(blocked(_), Options),
    \+ memberchk(throws(_), Options),
    catch(clause(Module:Head, Body), error(_, _), fail),
    with_variant(0, limited(findall(Call, test_call(Module, Options, Body, Call), Calls), Limit, true)),
    member(Goal, Calls),
    acyclic_term(Goal).

test_call(Module, Options, Body, Call) :-
    (   memberchk(forall(Generator), Options)
    ->  most_instances(Most),
        once(findnsols(Most, Body, Module:Generator, Bodies)),
        member(Body, Bodies)
    ;   true
    ),
    call_within([Body], Module, Found),
    copy_term(Found, Call, _).

call_within([Goal|Goals], Module, Call) :-
    (   \+ callable(Goal)
    ->  call_within(Goals, Module, Call)
    ;   calls_program(Goal)
    ->  (   Call = Goal
        ;   call_within(Goals, Module, Call)
        )
    ;   inner_goals(Module, Goal, Inner)
    ->  append(Inner, Goals, Pending),
        call_within(Pending, Module, Call)
    ;   ignore(catch(Module:Goal, error(_, _), true)),
        call_within(Goals, Module, Call)
    ).

calls_program(_:Goal) :- !,
    is_program_goal(Goal).
calls_program(Goal) :-
    (   is_program_goal(Goal)
    ->  true
    ;   functor(Goal, phrase, _)
    ).

inner_goals(Module, Goal, Inner) :-
    predicate_property(Module:Goal, meta_predicate(Declaration)),
    findall(Position, ( arg(Position, Declaration, Kind), memberchk(Kind, [0, ^]) ), Positions),
    Positions \== [],
    arguments_at(Positions, Goal, Inner).

arguments_at([], _, []).
arguments_at([Position|Positions], Goal, [Argument|Arguments]) :-
    arg(Position, Goal, Argument),
    arguments_at(Positions, Goal, Arguments).

% A test may state the answer in an argument that another test asks for. Asking tells more.
opened(Query, _, Query).
opened(Index-Goal, Asked, Index-Opened) :-
    ground(Goal),
    Goal =.. [Name|Arguments],
    once(( member(_-Other, Asked),
           Other =.. [Name|Others],
           \+ ground(Others),
           opened_like(Arguments, Others, Fewer)
         )),
    Opened =.. [Name|Fewer].

opened_like([], [], []).
opened_like([Argument|Arguments], [Other|Others], [Kept|Fewer]) :-
    (   var(Other)
    ->  true
    ;   Kept = Argument
    ),
    opened_like(Arguments, Others, Fewer).

column(Variant, Queries, Limit, Column) :-
    Hangs = hangs(0),
    (   findall(Answer, ( member(Query, Queries), answer(Variant, Query, Limit, Hangs, Answer) ), Answers),
        with_variant(Variant, determinism(Limit, Last))
    ->  append(Answers, [Last], Column)
    ;   Column = []
    ).

% plunit only warns of a test that leaves a choice point, but the test does say that it should leave none.
determinism(Limit, Answer) :-
    Open = open(none, skipped),
    findall(Index,
            ( test(Index, _, _, _, _), run_test(Index-Open, Limit, Outcome), Outcome == passed(choicepoint) ),
            Left),
    leave_unit(Open),
    (   Left = [First|_]
    ->  test_name(First, Name),
        format(string(Text), 'a choice point in ~w', [Name]),
        Answer = answer(Text, true, 0)
    ;   Answer = answer("no choice point", false, 0)
    ).

answer(Variant, Index-Goal, limit(Steps, Ms), Hangs, answer(Text, IsMishap, Distinct)) :-
    arg(1, Hangs, Count),
    most_hangs(Most),
    share_after_hangs(Share),
    ( Count < Most -> Own = Steps ; Own is Steps // Share ),
    Open = open(none, skipped),
    Limit = limit(Own, Ms),
    (   with_variant(Variant, ( in_unit(Index, Open), limited(solutions(Index, Goal, Found), Limit, Ending) ))
    ->  true
    ;   Ending = endless
    ),
    described(Ending, Found, Text, IsMishap),
    ( Ending == true -> sort(Found, Set), length(Set, Distinct) ; Distinct = 0 ),
    (   Text == "no end"
    ->  More is Count + 1,
        nb_setarg(1, Hangs, More)
    ;   true
    ).

solutions(Index, Goal, Texts) :-
    test(Index, _, _, Options, Module:_),
    term_variables(Goal, Variables),
    most_answers(Most),
    in_fixture(Module, Options, findnsols(Most, Variables, Module:Goal, Found)),
    findall(Text-IsOpen, ( member(Values, Found), solution_text(Values, Text), is_open(Values, IsOpen) ), Texts).

solution_text([], "true") :- !.
solution_text([Value], Text) :- !,
    shown(Value, Text).
solution_text(Values, Text) :-
    shown(Values, Text).

is_open(Values, IsOpen) :-
    (   \+ ground(Values),
        term_attvars(Values, [])
    ->  IsOpen = true
    ;   IsOpen = false
    ).

% An answer that is left unbound is the mark of a clause that is too general.
described(true, [], "false", false) :- !.
described(true, Found, Text, IsMishap) :- !,
    findall(Piece, ( nth1(Position, Found, Each-_), ( Position > 1, Piece = " ; " ; Piece = Each ) ), Pieces),
    atomics_to_string(Pieces, Text),
    ( memberchk(_-true, Found) -> IsMishap = true ; IsMishap = false ).
described(Ending, _, "no end", true) :-
    memberchk(Ending, [endless, overflow]),
    !.
described(error(error(Formal, _)), _, Text, true) :-
    callable(Formal),
    !,
    functor(Formal, Name, _, _),
    format(string(Text), 'an error (~w)', [Name]).
described(_, _, "an exception", true).
