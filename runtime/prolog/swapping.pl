% Puts a variant's clauses in the place of the program's own, for as long as a goal runs.
:- module(darn_swapping, [keep_variants/1, variant/2, with_variant/2, with_definitions/2]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(limits).
:- use_module(program).
:- use_module(state).

:- meta_predicate with_variant(+, 0), with_definitions(+, 0).
:- dynamic
    variant/2,      % Number, an effect as in patch_effect/3
    swapped/1.      % Key

keep_variants(Effects) :-
    retractall(variant(_, _)),
    assertz(variant(0, swap([], [], []))),
    forall(nth1(Number, Effects, Effect), assertz(variant(Number, Effect))).

%!  with_variant(+Number, :Goal) is semidet.
%   Fails if the variant cannot be put in place. Whatever Goal does to the database is undone.
with_variant(Number, Goal) :-
    variant(Number, swap(Keys, Gone, Added)),
    findall(Key-Clauses, ( member(Key, Keys), patched_clauses(Key, Gone, Added, Clauses) ), Definitions),
    with_definitions(Definitions, Goal).

patched_clauses(Key, Gone, Added, Clauses) :-
    findall(Place-Clause,
            (   original(Key, Number, Clause),
                \+ memberchk(Number, Gone),
                Place is float(Number)
            ;   member(added(Key, Place, Clause), Added)
            ),
            Placed),
    keysort(Placed, Sorted),
    findall(Clause, member(_-Clause, Sorted), Clauses).

%!  with_definitions(+Definitions:list(Key-Clauses), :Goal) is semidet.
%   The next variant often changes the same predicates, so they are put back only when it does not.
with_definitions(Definitions, Goal) :-
    forall(( swapped(Key), \+ memberchk(Key-_, Definitions) ), put_back(Key)),
    catch(forall(member(Key-Clauses, Definitions), swap(Key, Clauses)), error(_, _), fail),
    in_isolation(unless_stopped_late(Goal)).

put_back(Key) :-
    findall(Clause, original(Key, _, Clause), Clauses),
    define(Key, Clauses),
    retractall(swapped(Key)).

swap(Key, Clauses) :-
    (   swapped(Key)
    ->  true
    ;   assertz(swapped(Key))
    ),
    define(Key, Clauses).

% It is made static again, so that assert/1 and retract/1 refuse it as they would have.
define(Key, Clauses) :-
    Key = Module:Name/Arity,
    functor(Head, Name, Arity),
    dynamic(Key),
    retractall(Module:Head),
    forall(member(Clause, Clauses), assertz(Clause)),
    (   swappable(Key, dynamic)
    ->  true
    ;   compile_predicates([Key])
    ).
