% The loaded sources, cut into chunks: a term with the blanks and comments before it. A chunk's number orders it among
% all. A predicate is known by its key, Module:Name/Arity.
:- module(darn_program,
          [ index_program/2, source/4, chunk/6, original/3, swappable/2, runs_at_load/1, is_program_goal/1,
            chunk_clauses/3, stored_clause/2, reading_module/2
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(reading).

:- dynamic
    loaded_into/2,      % Path, Module
    source/4,           % File, Module, Bytes, Text
    chunk/6,            % Number, File, StartByte, EndByte, Part (program or tests), What (as in text_items/4)
    original/3,         % Key, Number, Clause
    swappable/2,        % Key, static or dynamic: all its clauses are known, and loading did not depend on them
    runs_at_load/1,     % Name
    reading_module/2.   % File, a module with its operators and flags

index_program(Root, Files) :-
    forall(member(File, Files), ignore(index_file(Root, File))),
    forall(load_time_goal(Goal), note_load_time(Goal)),
    findall(Key, original(Key, _, _), Keys),
    sort(Keys, Distinct),
    forall(( member(Key, Distinct), can_swap(Key, Kind) ), assertz(swappable(Key, Kind))).

index_file(Root, File) :-
    atomic_list_concat([Root, /, File], Path),
    file_module(Path, Module),
    setup_call_cleanup(open(Path, read, In, [type(binary)]), read_string(In, _, Bytes), close(In)),
    decoded(Bytes, Text),
    atom_string(Name, File),
    % Atoms are not copied when a fact is called.
    atom_string(BytesAtom, Bytes),
    atom_string(TextAtom, Text),
    assertz(source(Name, Module, BytesAtom, TextAtom)),
    atom_concat('darn reading ', Name, Reading),
    set_module(Reading:base(Module)),
    assertz(reading_module(Name, Reading)),
    text_items(Text, Reading, heed(Reading), Items),
    index_items(Items, Name, 0-0, program).

:- multifile user:term_expansion/2.
:- dynamic user:term_expansion/2.

% The system's own records leave out a file with no clause that could be read, and take a unit of tests for its module.
user:term_expansion(end_of_file, _) :-
    prolog_load_context(source, Path),
    prolog_load_context(module, Module),
    assertz(loaded_into(Path, Module)),
    fail.

file_module(Path, Module) :-
    (   loaded_into(Path, Module)
    ;   source_file_property(Path, included_in(Outer, _)),
        file_module(Outer, Module)
    ),
    !.

% This flag lasts only to the end of the file that sets it.
heed(Reading, set_prolog_flag(double_quotes, Value)) :-
    catch(set_prolog_flag(Reading:double_quotes, Value), error(_, _), true).

index_items([], File, _-Start, Part) :-
    source(File, _, Bytes, _),
    atom_length(Bytes, End),
    add_chunk(File, Start, End, Part, end, _).
index_items([item(EndChar, What)|Items], File, StartChar-Start, Before) :-
    byte_length(File, StartChar, EndChar, Length),
    End is Start + Length,
    parts(What, Before, Part, After),
    add_chunk(File, Start, End, Part, What, Number),
    source(File, Module, _, _),
    forall(( Part == program,
             What = term(Term, _),
             chunk_clauses(Module, Term, Clauses),
             member(Key-Clause, Clauses)
           ),
           assertz(original(Key, Number, Clause))),
    index_items(Items, File, EndChar-End, After).

parts(What, _, tests, tests) :- unit_border(What, begin), !.
parts(What, _, tests, program) :- unit_border(What, end), !.
parts(_, Part, Part, Part).

add_chunk(File, Start, End, Part, What, Number) :-
    flag('$darn_chunks', Number, Number + 1),
    assertz(chunk(Number, File, Start, End, Part, What)).

byte_length(File, Start, End, Length) :-
    source(File, _, Bytes, Text),
    Characters is End - Start,
    (   Bytes == Text
    ->  Length = Characters
    ;   sub_string(Text, Start, Characters, _, Piece),
        string_bytes(Piece, Codes, utf8),
        length(Codes, Length)
    ).

%!  chunk_clauses(+Module, +Term, -Clauses) is semidet.
%   What the loader makes of a term, as Key-Clause. Fails for a directive, and for what is no clause.
chunk_clauses(Module, Term, Clauses) :-
    callable(Term),
    \+ directive(Term, _),
    setup_call_cleanup('$set_source_module'(Old, Module),
                       catch(expand_term(Term, Expanded), error(_, _), fail),
                       '$set_source_module'(Old)),
    (   is_list(Expanded)
    ->  Terms = Expanded
    ;   Terms = [Expanded]
    ),
    findall(Key-(Module:Stored),
            ( member(Clause, Terms), clause_key(Module:Clause, Key), stored_clause(Clause, Stored) ),
            Clauses).

%!  stored_clause(+Clause, -Stored) is det.
%   The loader takes a guard before `=>`, but assertz/1 does not.
stored_clause(Clause, Stored) :-
    (   subsumes_term((_, _ => _), Clause)
    ->  Clause = (Head, Guard => Body),
        Stored = ?=>(Head, (Guard, !, Body))
    ;   Stored = Clause
    ).

clause_key(Qualified, Module:Name/Arity) :-
    strip_module(Qualified, Context, Clause),
    \+ directive(Clause, _),
    clause_head(Clause, Whole),
    strip_module(Context:Whole, Module, Head),
    callable(Head),
    functor(Head, Name, Arity, _).

clause_head((Head :- _), Head) :- !.
clause_head((Left => _), Head) :- nonvar(Left), Left = (Head, _), !.
clause_head((Head => _), Head) :- !.
clause_head(Head, Head).

can_swap(Key, Kind) :-
    Key = Module:Name/Arity,
    \+ runs_at_load(Name),
    functor(Head, Name, Arity),
    current_predicate(Name, Module:Head),
    predicate_property(Module:Head, implementation_module(Module)),
    predicate_property(Module:Head, number_of_clauses(Count)),
    findall(Key, original(Key, _, _), Known),
    length(Known, Count),
    (   predicate_property(Module:Head, dynamic)
    ->  Kind = (dynamic)
    ;   Kind = static
    ).

load_time_goal(Goal) :-
    chunk(_, _, _, _, program, term(Term, _)),
    directive(Term, Goal),
    \+ only_declares(Goal).
load_time_goal(term_expansion).
load_time_goal(goal_expansion).

only_declares(initialization(_, main)).
only_declares(initialization(_)) :-
    nb_current('$darn_defers', true).
only_declares(Goal) :-
    functor(Goal, Name, _, _),
    memberchk(Name, [ module, use_module, reexport, autoload, export, dynamic, discontiguous, multifile, table, op, det,
                      meta_predicate, public, thread_local, ensure_loaded, consult, include, '[|]', set_prolog_flag
                    ]).

% By name alone, since a closure has fewer arguments than its predicate.
note_load_time(Term) :-
    forall(( name_within(Term, Name),
             \+ runs_at_load(Name),
             once(original(_:Name/_, _, _))
           ),
           ( assertz(runs_at_load(Name)),
             forall(original(_:Name/_, _, Clause), note_load_time(Clause))
           )).

name_within(Term, Name) :-
    callable(Term),
    (   functor(Term, Name, _, _)
    ;   compound(Term),
        arg(_, Term, Argument),
        name_within(Argument, Name)
    ).

%!  is_program_goal(@Goal) is semidet.
is_program_goal(Goal) :-
    callable(Goal),
    functor(Goal, Name, Arity, _),
    once(original(_:Name/Arity, _, _)).
