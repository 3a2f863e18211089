% What a patch changes: only the chunks that it touches are read again.
:- module(darn_patching, [patch_effect/3]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(program).
:- use_module(reading).

%!  patch_effect(+Patch:dict, +IsBroken, -Effect) is det.
%   Effect is one of
%     - swap(Keys, Gone, Added): the numbers of the chunks that go, and added(Key, Place, Clause) for what comes;
%     - restart: it takes a fresh process;
%     - refused(File, Line): it cannot be read, or it changes a test. Line is 0 if it is not known.
%   A stray quote changes how the rest of a file reads, so a broken program is read whole.
patch_effect(Patch, IsBroken, Effect) :-
    dict_pairs(Patch, _, Files),
    findall(Change, ( member(File-Edits, Files), file_change(File, Edits, IsBroken, Change) ), Changes),
    (   memberchk(refused(File, Line), Changes)
    ->  Effect = refused(File, Line)
    ;   memberchk(restart, Changes)
    ->  Effect = restart
    ;   joined(Changes, Effect)
    ).

file_change(File, _, _, restart) :-
    \+ source(File, _, _, _),
    !.
file_change(File, Edits, IsBroken, Change) :-
    regions(Edits, File, IsBroken, Regions),
    member(Region, Regions),
    region_change(File, Region, Change).

regions(Edits, File, true, [region(First, Last, Edits)]) :- !,
    source(File, _, Bytes, _),
    atom_length(Bytes, Length),
    touched(File, 0, Length, First, Last).
regions([], _, _, []).
regions([Edit|Edits], File, false, Regions) :-
    Edit = [Start, End, _],
    touched(File, Start, End, First, Last),
    regions(Edits, File, false, Later),
    (   Later = [region(Next, Final, Others)|Rest],
        Next =< Last
    ->  Regions = [region(First, Final, [Edit|Others])|Rest]
    ;   Regions = [region(First, Last, [Edit])|Later]
    ).

touched(File, Start, End, First, Last) :-
    once(( chunk(First, File, _, To, _, _), To >= Start )),
    last_touched(First, File, End, Last).

last_touched(Number, File, End, Last) :-
    Next is Number + 1,
    (   chunk(Next, File, From, _, _, _),
        From =< End
    ->  last_touched(Next, File, End, Last)
    ;   Last = Number
    ).

region_change(File, region(First, Last, Edits), Change) :-
    chunk(First, _, Start, _, _, _),
    chunk(Last, _, _, End, _, _),
    source(File, _, Bytes, _),
    spliced(Edits, Bytes, Start, End, Pieces),
    atomics_to_string(Pieces, Patched),
    decoded(Patched, Text),
    reading_module(File, Reading),
    text_items(Text, Reading, ignored, Items),
    findall(Number-What, ( between(First, Last, Number), chunk(Number, _, _, _, _, What), What \== end ), Old),
    without_common_start(Old, Items, First, OldRest, ItemsRest, Place),
    reverse(OldRest, OldBackwards),
    reverse(ItemsRest, ItemsBackwards),
    without_common_start(OldBackwards, ItemsBackwards, Last, Gone, NewBackwards, _),
    reverse(NewBackwards, New),
    change(File, Start, Place, Gone, New, Change),
    !.

ignored(_).

spliced([], Bytes, From, To, [Piece]) :-
    Length is To - From,
    sub_string(Bytes, From, Length, _, Piece).
spliced([[Start, End, Text]|Edits], Bytes, From, To, [Piece, Text|Pieces]) :-
    Length is Start - From,
    sub_string(Bytes, From, Length, _, Piece),
    spliced(Edits, Bytes, End, To, Pieces).

% Place is the number of the first chunk that is not common.
without_common_start([Number-term(Term, _)|Old], [item(_, term(Same, _))|New], _, OldRest, NewRest, Place) :-
    Term =@= Same,
    !,
    Next is Number + 1,
    without_common_start(Old, New, Next, OldRest, NewRest, Place).
without_common_start(Old, New, Place, Old, New, Place).

change(File, _, Place, Gone, New, refused(File, 0)) :-
    changes_tests(Place, Gone, New).
change(File, Start, _, _, New, refused(File, Line)) :-
    memberchk(item(_, error(Within)), New),
    \+ ( member(item(_, term(Term, _)), New), directive(Term, Goal), may_declare_operators(Goal) ),
    (   Start == 0
    ->  Line = Within
    ;   Line = 0
    ).
change(_, _, _, Gone, New, restart) :-
    ( member(_-term(Term, _), Gone) ; member(item(_, term(Term, _)), New) ),
    directive(Term, _).
change(File, _, Place, Gone, New, swap(Numbers, Added)) :-
    source(File, Module, _, _),
    Before is Place - 0.5,
    added(New, Module, Before, Added),
    findall(Number, member(Number-_, Gone), Numbers).
change(File, _, _, _, _, refused(File, 0)).

changes_tests(_, Gone, _) :-
    member(Number-_, Gone),
    chunk(Number, _, _, _, tests, _).
changes_tests(Place, [], [_|_]) :-
    chunk(Place, _, _, _, tests, What),
    \+ unit_border(What, begin).

may_declare_operators(op(_, _, _)).
may_declare_operators(use_module(_)).

added([], _, _, []).
added([item(_, term(Term, _))|Items], Module, Place, Added) :-
    chunk_clauses(Module, Term, Clauses),
    findall(added(Key, Place, Clause), member(Key-Clause, Clauses), Own),
    \+ ( member(added(Key, _, _), Own), is_built_in(Key) ),
    append(Own, Later, Added),
    added(Items, Module, Place, Later).

is_built_in(Key) :-
    \+ swappable(Key, _),
    Key = _:Name/Arity,
    current_predicate(system:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(system:Head, iso).

joined(Changes, Effect) :-
    findall(Number, ( member(swap(Numbers, _), Changes), member(Number, Numbers) ), Gone),
    findall(Clause, ( member(swap(_, Clauses), Changes), member(Clause, Clauses) ), Added),
    findall(Key, changed_key(Gone, Added, Key), Changed),
    sort(Changed, Keys),
    (   forall(member(Key, Keys), can_take(Key, Gone, Added))
    ->  Effect = swap(Keys, Gone, Added)
    ;   Effect = restart
    ).

changed_key(Gone, _, Key) :-
    member(Number, Gone),
    original(Key, Number, _),
    \+ is_built_in(Key).
changed_key(_, Added, Key) :-
    member(added(Key, _, _), Added).

% A predicate that loses all its clauses might be taken from a library or from `user`, and that cannot be undone.
can_take(Key, Gone, Added) :-
    swappable(Key, Kind),
    !,
    once((   Kind == (dynamic)
         ;   memberchk(added(Key, _, _), Added)
         ;   original(Key, Number, _),
             \+ memberchk(Number, Gone)
         ;   \+ has_namesake(Key)
         )).
can_take(Module:Name/Arity, _, _) :-
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, visible),
    \+ original(Module:Name/Arity, _, _).

has_namesake(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    ( Module == user -> Parent = system ; Parent = user ),
    predicate_property(Parent:Head, visible).
