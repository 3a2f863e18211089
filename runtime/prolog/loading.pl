% Watches the user's files load, for what would spoil the tests: syntax errors, and directives that read or never end.
:- module(darn_loading, [watch_loading/2, end_of_loading/0, has_read_input/1, load_diagnostics/2, load_notes/2]).
:- set_module(base(system)).
:- use_module(library(prolog_stream), [open_prolog_stream/4]).
:- use_module(library(time), [alarm/4, remove_alarm/1]).
:- use_module(program).

:- meta_predicate watch_loading(+, 1).
:- dynamic
    watching/3,         % the real input, the alarm, what to call with a reason if loading is stuck
    has_read_input/1,   % where
    syntax_error/4.     % Path, Line, Column, Message
:- public stream_read/2, stream_close/1.

most_reads(50).

watch_loading(Seconds, GiveUp) :-
    stream_property(Real, alias(user_input)),
    open_prolog_stream(darn_loading, read, Watched, []),
    set_stream(Watched, eof_action(reset)),
    set_stream(Watched, alias(user_input)),
    set_input(Watched),
    alarm(Seconds, ( place(Place), call(GiveUp, endless(Place)) ), Alarm, []),
    assertz(watching(Real, Alarm, GiveUp)).

end_of_loading :-
    forall(retract(watching(Real, Alarm, _)),
           ( remove_alarm(Alarm),
             set_stream(Real, alias(user_input)),
             set_input(Real)
           )).

place(Place) :-
    (   source_location(Path, Line)
    ->  file_base_name(Path, Name),
        format(string(Place), 'the directive at ~w:~d', [Name, Line])
    ;   Place = "a goal that runs before the tests"
    ).

stream_read(_, "") :-
    place(Place),
    assertz(has_read_input(Place)),
    predicate_property(has_read_input(_), number_of_clauses(Reads)),
    most_reads(Most),
    (   Reads > Most,
        watching(_, _, GiveUp)
    ->  call(GiveUp, reads(Place))
    ;   true
    ).

stream_close(_).

:- multifile user:message_hook/3.
:- dynamic user:message_hook/3.

user:message_hook(error(syntax_error(What), Context), error, _) :-
    watching(_, _, _),
    source_location(Path, _),
    ( Context = file(_, Line, Column, _) ; Context = stream(_, Line, Column, _) ),
    format(string(Words), '~w', [What]),
    split_string(Words, "_", "", Parts),
    atomic_list_concat(Parts, ' ', Message),
    assertz(syntax_error(Path, Line, Column, Message)),
    fail.

%!  load_diagnostics(+Root, -Diagnostics:list) is det.
%   The syntax errors in what may be patched.
load_diagnostics(Root, Diagnostics) :-
    findall(_{file: Name, line: Line, column: Column, message: Text},
            ( syntax_error(Path, Line, Offset, Message),
              in_program(Root, Path, Line, File),
              atom_string(File, Name),
              Column is Offset + 1,
              format(string(Text), 'syntax error: ~w', [Message])
            ),
            Diagnostics).

in_program(Root, Path, Line, File) :-
    source(File, _, _, _),
    atomic_list_concat([Root, /, File], Path),
    \+ chunk(_, File, _, _, tests, error(Line)).

load_notes(Root, Notes) :-
    findall(Note, note(Root, Note), All),
    sort(All, Notes).

note(Root, Note) :-
    syntax_error(Path, Line, _, Message),
    \+ in_program(Root, Path, Line, _),
    file_base_name(Path, Name),
    format(string(Note), '~w:~d has a syntax error (~w), but darn may not patch that part', [Name, Line, Message]).
note(_, Note) :-
    has_read_input(Place),
    format(string(Note), '~w reads standard input, which darn leaves empty', [Place]).
