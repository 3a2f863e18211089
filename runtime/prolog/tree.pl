% A file's terms as the engine's syntax tree; src/lang/prolog/grammar.c lists its shapes. A node is
% [Depth, Kind, Role, Start, End], parents first. Units of tests are left out, so that no template sees them.
:- module(darn_tree, [file_nodes/2]).
:- set_module(base(system)).
:- use_module(reading).

file_nodes(Items, Nodes) :-
    phrase(items(Items, 0, program), Nodes).

items([], _, _) --> [].
items([item(End, What)|Items], Start, Part) -->
    (   { unit_border(What, begin) }
    ->  items(Items, End, tests)
    ;   { unit_border(What, end) }
    ->  items(Items, End, program)
    ;   { Part == tests }
    ->  items(Items, End, tests)
    ;   item(What, Start, End),
        items(Items, End, program)
    ).

item(error(_), Start, End) -->
    [[1, error, none, Start, End]].
item(term(Term, Positions), _, End) -->
    { position_span(Positions, Start, _) },
    (   { directive(Term, Goal), Positions = term_position(_, _, _, _, [Inner]) }
    ->  [[1, directive, none, Start, End]],
        term(Goal, Inner, 2, value)
    ;   [[1, clause, none, Start, End]],
        clause_parts(Term, Positions)
    ).

clause_parts(Term, Positions) -->
    { infix(Term, Positions, Neck, Span, Head-HeadAt, Body-BodyAt),
      neck(Neck, Style)
    },
    !,
    head(Head, HeadAt, Neck),
    node(2, atom, operator, Span),
    block(Body, BodyAt, Style, 2, body).
clause_parts(Head, Positions) -->
    term(Head, Positions, 2, head).

neck((:-), goals).
neck((=>), goals).
neck((-->), grammar).

head(Term, Positions, Neck) -->
    { Neck \== (:-),
      infix(Term, Positions, ',', _, Head-HeadAt, Rest-RestAt)
    },
    !,
    term(Head, HeadAt, 2, head),
    (   { Neck == (=>) }
    ->  block(Rest, RestAt, goals, 2, condition)
    ;   term(Rest, RestAt, 2, value)
    ).
head(Head, Positions, _) -->
    term(Head, Positions, 2, head).

infix(Term, term_position(_, _, From, To, [LeftAt, RightAt]), Name, From-To, Left-LeftAt, Right-RightAt) :-
    position_span(LeftAt, Start, _),
    Start < From,
    compound_name_arguments(Term, Name, [Left, Right]).

node(Depth, Kind, Role, Positions) -->
    { position_span(Positions, Start, End) },
    [[Depth, Kind, Role, Start, End]].

block(Body, Positions, Style, Depth, Role) -->
    node(Depth, block, Role, Positions),
    { Inner is Depth + 1 },
    goals(Body, Positions, Style, Inner).

goals(Body, Positions, Style, Depth) -->
    (   { infix(Body, Positions, ',', _, First-FirstAt, Rest-RestAt) }
    ->  goals(First, FirstAt, Style, Depth),
        goals(Rest, RestAt, Style, Depth)
    ;   { Inner is Depth + 1 },
        goal(Body, Positions, Style, Depth, Inner)
    ).

goal(Goal, parentheses_term_position(Start, End, Within), Style, Depth, Inner) --> !,
    node(Depth, group, none, Start-End),
    block(Goal, Within, Style, Inner, value).
goal({Goal}, brace_term_position(Start, End, Within), grammar, Depth, Inner) --> !,
    node(Depth, braces, none, Start-End),
    block(Goal, Within, goals, Inner, value).
goal(Goal, Positions, Style, Depth, Inner) -->
    { infix(Goal, Positions, Name, Span, Left-LeftAt, Right-RightAt),
      memberchk(Name, [(;), (->), (*->), '|'])
    },
    !,
    node(Depth, control, none, Positions),
    block(Left, LeftAt, Style, Inner, left),
    node(Inner, atom, operator, Span),
    block(Right, RightAt, Style, Inner, right).
goal(Goal, term_position(Start, End, From, To, [Within]), Style, Depth, Inner) -->
    { Goal = (\+ Negated) },
    !,
    node(Depth, not, none, Start-End),
    node(Inner, atom, operator, From-To),
    block(Negated, Within, Style, Inner, value).
goal(Goal, term_position(Start, End, From, To, Positions), goals, Depth, Inner) -->
    { compound_name_arguments(Goal, Name, Arguments),
      goal_arguments(Name, Kinds),
      same_length(Kinds, Arguments),
      Start == From
    },
    !,
    node(Depth, call, none, Start-End),
    node(Inner, atom, callee, From-To),
    meta_arguments(Kinds, Arguments, Positions, Inner).
goal(Goal, Positions, _, Depth, _) -->
    term(Goal, Positions, Depth, none).

same_length([], []).
same_length([_|Left], [_|Right]) :-
    same_length(Left, Right).

goal_arguments(findall, [term, goal, term]).
goal_arguments(findall, [term, goal, term, term]).
goal_arguments(bagof, [term, goal, term]).
goal_arguments(setof, [term, goal, term]).
goal_arguments(aggregate_all, [term, goal, term]).
goal_arguments(forall, [goal, goal]).
goal_arguments(once, [goal]).
goal_arguments(ignore, [goal]).
goal_arguments(not, [goal]).
goal_arguments(catch, [goal, term, goal]).

meta_arguments([], [], [], _) --> [].
meta_arguments([Kind|Kinds], [Argument|Arguments], [At|Positions], Depth) -->
    (   { Kind == goal }
    ->  quantified(Argument, At, Depth, argument)
    ;   term(Argument, At, Depth, argument)
    ),
    meta_arguments(Kinds, Arguments, Positions, Depth).

quantified(Term, Positions, Depth, Role) -->
    (   { infix(Term, Positions, ^, Span, Variable-VariableAt, Goal-GoalAt) }
    ->  node(Depth, infix, Role, Positions),
        { Inner is Depth + 1 },
        term(Variable, VariableAt, Inner, left),
        node(Inner, atom, operator, Span),
        quantified(Goal, GoalAt, Inner, right)
    ;   block(Term, Positions, goals, Depth, Role)
    ).

term(Term, Positions, Depth, Role) -->
    { kind(Positions, Term, Kind),
      Inner is Depth + 1
    },
    node(Depth, Kind, Role, Positions),
    parts(Kind, Term, Positions, Inner),
    !.

kind(parentheses_term_position(_, _, _), _, group) :- !.
kind(string_position(_, _), _, string) :- !.
kind(list_position(_, _, _, _), _, list) :- !.
kind(brace_term_position(_, _, _), _, braces) :- !.
kind(_-_, Term, variable) :- var(Term), !.
kind(_-_, Term, number) :- number(Term), !.
kind(_-_, [], list) :- !.
kind(_-_, _, atom) :- !.
kind(Positions, Term, infix) :- infix(Term, Positions, _, _, _, _), !.
kind(term_position(Start, End, Start, _, [Only]), _, prefix) :- position_span(Only, _, End), !.
kind(term_position(Start, _, Start, _, _), _, call) :- !.
kind(_, _, other).

parts(group, Term, parentheses_term_position(_, _, Within), Depth) -->
    term(Term, Within, Depth, value).
parts(braces, {Term}, brace_term_position(_, _, Within), Depth) -->
    term(Term, Within, Depth, value).
parts(list, List, list_position(_, _, Positions, TailAt), Depth) -->
    terms(Positions, List, Tail, Depth),
    (   { TailAt == none }
    ->  []
    ;   term(Tail, TailAt, Depth, right)
    ).
parts(infix, Term, Positions, Depth) -->
    { infix(Term, Positions, _, Span, Left-LeftAt, Right-RightAt) },
    term(Left, LeftAt, Depth, left),
    node(Depth, atom, operator, Span),
    term(Right, RightAt, Depth, right).
parts(prefix, Term, term_position(_, _, From, To, [Within]), Depth) -->
    { arg(1, Term, Operand) },
    node(Depth, atom, operator, From-To),
    term(Operand, Within, Depth, value).
parts(call, Term, term_position(_, _, From, To, Positions), Depth) -->
    { compound_name_arguments(Term, _, Arguments) },
    node(Depth, atom, callee, From-To),
    terms(Positions, Arguments, _, Depth).
parts(_, _, _, _) --> [].

terms([], Rest, Rest, _) --> [].
terms([At|Positions], [Term|Terms], Rest, Depth) -->
    term(Term, At, Depth, argument),
    terms(Positions, Terms, Rest, Depth).
