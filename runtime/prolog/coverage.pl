% Which clauses and goals a run reaches. The program is swapped for one with a hit/1 before each.
:- module(darn_coverage, [with_tracing/1, take_trace/1, trace_places/3, trace_frames/2]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(program).
:- use_module(reading).
:- use_module(swapping).

:- meta_predicate with_tracing(0).
:- dynamic
    site/4,             % Number, File, FirstLine, LastLine
    head_site/2,        % Number, Key
    traced/1,           % the definitions, once they are made
    was_hit/1,          % a site's number, or a key
    chunk_line/3.       % Number, the character at which the chunk's term starts, and its line
:- public hit/1.

hit(Site) :-
    (   was_hit(Site)
    ->  true
    ;   assertz(was_hit(Site))
    ),
    nb_setval('$darn_last_hit', Site).

with_tracing(Goal) :-
    (   traced(Definitions)
    ->  true
    ;   forall(source(File, _, _, _), number_lines(File)),
        findall(Key-Clauses, traced_definition(Key, Clauses), Definitions),
        assertz(traced(Definitions))
    ),
    with_definitions(Definitions, Goal).

%!  take_trace(-Trace) is det.
%   All that was hit since the last time, and what was hit last.
take_trace(trace(Hits, Last)) :-
    findall(Hit, retract(was_hit(Hit)), Hits),
    (   Hits \== []
    ->  nb_getval('$darn_last_hit', Last)
    ;   Last = none
    ).

%!  trace_places(+Trace, +Entered:list, -Places:list) is det.
%   A head that never unifies may be the very fault, so a head counts as soon as its predicate is called. The sites in
%   Entered are known to be entered by a failing test, and count only where they are entered.
trace_places(trace(Hits, _), Entered, Places) :-
    findall([Name, Line], ( trace_line(Hits, Entered, File, Line), atom_string(File, Name) ), All),
    sort(All, Places).

trace_line(Hits, Entered, File, Line) :-
    member(Hit, Hits),
    (   integer(Hit)
    ->  Site = Hit
    ;   head_site(Site, Hit),
        \+ memberchk(Site, Entered)
    ),
    site(Site, File, First, Last),
    between(First, Last, Line).
trace_line(_, _, File, Line) :-
    original(Key, Number, _),
    \+ swappable(Key, static),
    chunk(Number, File, _, _, _, term(_, Positions)),
    lines(Number, Positions, First, Last),
    between(First, Last, Line).

trace_frames(trace(_, Last), Frames) :-
    findall(_{file: Name, function: "", line: Line},
            ( integer(Last), site(Last, File, Line, _), atom_string(File, Name) ),
            Frames).

number_lines(File) :-
    findall(Number-Start, ( chunk(Number, File, _, _, _, term(_, At)), position_span(At, Start, _) ), Starts),
    number_lines(Starts, File, 0, 1).

number_lines([], _, _, _).
number_lines([Number-Start|Starts], File, From, FromLine) :-
    line_at(File, From, FromLine, Start, Line),
    assertz(chunk_line(Number, Start, Line)),
    number_lines(Starts, File, Start, Line).

line_at(File, From, FromLine, Character, Line) :-
    source(File, _, _, Text),
    Length is Character - From,
    sub_string(Text, From, Length, _, Between),
    split_string(Between, "\n", "", Lines),
    length(Lines, Count),
    Line is FromLine + Count - 1.

lines(Number, Positions, First, Last) :-
    chunk(Number, File, _, _, _, _),
    chunk_line(Number, From, FromLine),
    position_span(Positions, Start, End),
    line_at(File, From, FromLine, Start, First),
    line_at(File, Start, First, End, Last).

new_site(Number, Positions, Site) :-
    chunk(Number, File, _, _, _, _),
    lines(Number, Positions, First, Last),
    flag('$darn_sites', Site, Site + 1),
    assertz(site(Site, File, First, Last)).

% A dynamic predicate is data as well, which a hit would change.
traced_definition(Key, [Herald|Clauses]) :-
    swappable(Key, static),
    herald(Key, Herald),
    findall(Clause, ( original(Key, Number, Plain), traced_clause(Key, Number, Plain, Clause) ), Clauses).

% A first clause that only notes the call.
herald(Key, Module:Herald) :-
    Key = Module:Name/Arity,
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, ssu)
    ->  stored_clause((Head, darn_coverage:hit(Key), fail => true), Herald)
    ;   Herald = (Head :- darn_coverage:hit(Key), fail)
    ).

traced_clause(Key, Number, Plain, Clause) :-
    chunk(Number, File, _, _, _, term(Term, Positions)),
    source(File, Module, _, _),
    (   traced_term(Term, Positions, Key, Number, Traced),
        chunk_clauses(Module, Traced, [Key-Clause])
    ->  true
    ;   Clause = Plain
    ).

traced_term(Term, Positions, Key, Number, Traced) :-
    (   Positions = term_position(_, _, _, _, [HeadAt, BodyAt]),
        Term =.. [Neck, Head, Body],
        memberchk(Neck, [(:-), (-->), (=>)])
    ->  traced_body(Body, BodyAt, Neck, Number, TracedBody)
    ;   Neck = (:-), Head = Term, HeadAt = Positions, TracedBody = true
    ),
    new_site(Number, HeadAt, Site),
    assertz(head_site(Site, Key)),
    hit_goal(Neck, Site, Hit),
    Traced =.. [Neck, Head, (Hit, TracedBody)].

hit_goal((-->), Site, {darn_coverage:hit(Site)}) :- !.
hit_goal(_, Site, darn_coverage:hit(Site)).

traced_body(Body, parentheses_term_position(_, _, Within), Neck, Number, Traced) :- !,
    traced_body(Body, Within, Neck, Number, Traced).
traced_body(Body, term_position(_, _, _, _, [LeftAt, RightAt]), Neck, Number, Traced) :-
    Body =.. [Control, Left, Right],
    memberchk(Control, [',', (;), '|', (->), (*->)]),
    !,
    traced_body(Left, LeftAt, Neck, Number, TracedLeft),
    traced_body(Right, RightAt, Neck, Number, TracedRight),
    Traced =.. [Control, TracedLeft, TracedRight].
traced_body(Goal, Positions, Neck, Number, (Hit, Goal)) :-
    new_site(Number, Positions, Site),
    hit_goal(Neck, Site, Hit).
