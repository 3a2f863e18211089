% New queries that are like given ones. Their constants come from those, and from the program's own clauses, whose
% numbers are the boundaries at which patches differ.
:- module(darn_varying, [varied/4]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, member/2, nth0/3, nth0/4, reverse/2]).
:- use_module(program).

:- dynamic
    seen/2,     % Slot, a ground term that stands there
    known_number/1.

most_changes(3).
tries_a_query(4).
% A larger number of the program's might be taken for a depth or a count.
growth(10).

%!  varied(+Seeds:list(Tag-Goal), +Count, +RandomSeed, -Queries:list(Tag-Goal)) is det.
%   The seeds come first.
varied([], _, _, []) :- !.
varied(Seeds, Count, RandomSeed, Queries) :-
    set_random(seed(RandomSeed)),
    stock(Seeds),
    tries_a_query(Factor),
    Tries is Count * Factor,
    findall(Query, ( member(Query, Seeds) ; between(1, Tries, _), variation(Seeds, Query) ), All),
    first_distinct(All, Count, [], Queries).

first_distinct([Tag-Goal|All], Count, Hashes, Queries) :-
    Count > 0,
    !,
    variant_sha1(Goal, Hash),
    (   memberchk(Hash, Hashes)
    ->  first_distinct(All, Count, Hashes, Queries)
    ;   Queries = [Tag-Goal|More],
        Fewer is Count - 1,
        first_distinct(All, Fewer, [Hash|Hashes], More)
    ).
first_distinct(_, _, _, []).

stock(Seeds) :-
    retractall(seen(_, _)),
    retractall(known_number(_)),
    forall(member(_-Goal, Seeds), stock_term(Goal, query)),
    forall(( chunk(_, _, _, _, program, term(Term, _)), Term \= (:- _) ), stock_term(Term, program)).

stock_term(Term, Origin) :-
    forall(part(Term, top, Slot, Part), stock_part(Origin, Slot, Part)).

stock_part(Origin, Slot, Part) :-
    (   ground(Part),
        ( Origin == query ; atom(Part) ),
        \+ seen(Slot, Part)
    ->  assertz(seen(Slot, Part))
    ;   true
    ),
    (   number(Part),
        \+ known_number(Part)
    ->  assertz(known_number(Part))
    ;   true
    ).

% A slot is Name/Arity-Position, or item(Slot) for the items of a list.
part(Term, Slot, Slot, Term) :-
    Slot \== top.
part(Term, Outer, Slot, Part) :-
    child(Term, Outer, Inner, Child, _, _),
    part(Child, Inner, Slot, Part).

% Rebuilt is Term with Hole in the place of Child.
child(List, Outer, item(Outer), Child, Hole, Rebuilt) :-
    is_list(List),
    !,
    nth0(Index, List, Child, Others),
    nth0(Index, Rebuilt, Hole, Others).
child(Term, _, Name/Arity-Index, Child, Hole, Rebuilt) :-
    compound(Term),
    \+ is_dict(Term),
    compound_name_arguments(Term, Name, Arguments),
    length(Arguments, Arity),
    nth0(Index, Arguments, Child, Others),
    \+ names_a_goal(Name, Index),
    nth0(Index, Changed, Hole, Others),
    compound_name_arguments(Rebuilt, Name, Changed).

names_a_goal(phrase, 0).
names_a_goal(:, 0).

variation(Seeds, Tag-Goal) :-
    any(Seeds, Seed),
    copy_term(Seed, Tag-Original),
    most_changes(Most),
    Changes is 1 + random(Most),
    changed_times(Changes, Original, Goal).

changed_times(0, Goal, Goal) :- !.
changed_times(Count, Goal, Final) :-
    (   changed_within(Goal, top, Changed)
    ->  true
    ;   Changed = Goal
    ),
    Fewer is Count - 1,
    changed_times(Fewer, Changed, Final).

changed_within(Term, Outer, Changed) :-
    findall(Term-way(Slot, Child, Hole, Rebuilt),
            ( child(Term, Outer, Slot, Child, Hole, Rebuilt), nonvar(Child) ),
            Ways),
    any(Ways, Term-way(Slot, Child, Hole, Changed)),
    changed(Child, Slot, Hole).

changed(Term, Slot, Changed) :-
    (   compound(Term),
        random(3) > 0,
        ( \+ is_list(Term) ; random(2) > 0 )
    ->  changed_within(Term, Slot, Changed)
    ;   findall(Other, replacement(Term, Slot, Other), Others),
        any(Others, Changed)
    ).

replacement(Term, Slot, Other) :-
    findall(Seen, ( seen(Slot, Seen), Seen \== Term ), Peers),
    any(Peers, Other).
replacement(Atom, _, Other) :-
    atom(Atom),
    findall(Peer, ( seen(Slot, Atom), Slot \= (_/_-_), seen(Slot, Peer) ; fellow(Atom, Peer) ), Peers),
    any(Peers, Other).
replacement(Number, _, Other) :-
    number(Number),
    growth(Growth),
    findall(Known, ( known_number(Known), abs(Known) =< (abs(Number) + 1) * Growth ), Numbers),
    any(Numbers, Boundary),
    member(Near, [Number - 1, Number + 1, Boundary, Boundary, Boundary - 1, Boundary + 1]),
    Other is Near,
    ( Other >= 0 ; Number < 0 ).
replacement(List, _, Other) :-
    is_list(List),
    length(List, Length),
    Length > 0,
    Index is random(Length),
    nth0(Index, List, Item, Rest),
    (   member(Other, [Rest, Rest, [Item], [Item|Rest], [Item|List]])
    ;   append(List, [Item], Other)
    ;   nth0(Index, Other, Item, List)
    ;   reverse(List, Other)
    ).

% Another atom that stands in the same argument of one of the program's predicates.
fellow(Atom, Fellow) :-
    seen(Name/Arity-Index, Atom),
    once(original(_:Name/Arity, _, _)),
    seen(Name/Arity-Index, Fellow).

any(List, Item) :-
    length(List, Length),
    Length > 0,
    Index is random(Length),
    nth0(Index, List, Item).
