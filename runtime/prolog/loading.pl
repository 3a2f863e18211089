% Watches the user's files load, for what would spoil the tests: syntax errors, and directives that read or never end.
:- module(darn_loading,
          [watch_loading/2, end_of_loading/0, has_read_input/1, load_diagnostics/2, error_elsewhere/2, load_notes/2]).
:- set_module(base(system)).
:- use_module(library(prolog_stream), [open_prolog_stream/4]).
:- use_module(program).
:- use_module(reading).

:- meta_predicate watch_loading(+, 1).
:- dynamic
    watching/3,         % the real input, the timer, what to call with a reason if loading is stuck
    last_directive/2,   % Path, Line: if it is the last term that was loaded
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
    thread_create(time_loading(Seconds), Timer, [detached(true)]),
    assertz(watching(Real, Timer, GiveUp)).

% A file that is loading heeds no signal, so it is this thread that gives up.
time_loading(Seconds) :-
    thread_self(Timer),
    (   thread_get_message(Timer, loaded, [timeout(Seconds)])
    ->  true
    ;   place(Place),
        give_up(endless(Place))
    ).

give_up(Reason) :-
    forall(watching(_, _, GiveUp), call(GiveUp, Reason)).

end_of_loading :-
    forall(retract(watching(Real, Timer, _)),
           ( catch(thread_send_message(Timer, loaded), error(existence_error(_, _), _), true),
             set_stream(Real, alias(user_input)),
             set_input(Real)
           )).

% The end of the init file makes the real input the current one again.
watch_current_input :-
    current_input(Current),
    (   watching(Current, _, _)
    ->  set_input(user_input)
    ;   true
    ).

place(Place) :-
    (   last_directive(Path, Line)
    ->  file_base_name(Path, Name),
        format(string(Place), 'the directive at ~w:~d', [Name, Line])
    ;   Place = "a goal that runs before the tests"
    ).

stream_read(_, "") :-
    place(Place),
    assertz(has_read_input(Place)),
    predicate_property(has_read_input(_), number_of_clauses(Reads)),
    most_reads(Most),
    (   Reads > Most
    ->  give_up(reads(Place))
    ;   true
    ).

stream_close(_).

:- multifile user:message_hook/3, user:term_expansion/2.
:- dynamic user:message_hook/3, user:term_expansion/2.

user:term_expansion(Term, _) :-
    watching(_, _, _),
    prolog_load_context(module, Module),
    module_property(Module, class(user)),
    retractall(last_directive(_, _)),
    watch_current_input,
    directive(Term, _),
    source_location(Path, Line),
    assertz(last_directive(Path, Line)),
    fail.

user:message_hook(Message, error, _) :-
    missing_file(Message, File),
    \+ source_location(_, _),
    give_up(missing(File)),
    fail.
user:message_hook(error(syntax_error(What), Context), error, _) :-
    watching(_, _, _),
    source_location(Path, _),
    ( Context = file(_, Line, Column, _) ; Context = stream(_, Line, Column, _) ),
    format(string(Words), '~w', [What]),
    split_string(Words, "_", "", Parts),
    atomic_list_concat(Parts, ' ', Message),
    assertz(syntax_error(Path, Line, Column, Message)),
    fail.

missing_file(initialization_exception(Error), File) :-
    missing_file(Error, File).
missing_file(init_goal(goal_raised(Error), _, _), File) :-
    missing_file(Error, File).
missing_file(error(existence_error(Kind, File), _), File) :-
    memberchk(Kind, [file, source_sink]).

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

%!  error_elsewhere(+Root, -Text) is nondet.
%   A syntax error among the tests, or in an excluded file.
error_elsewhere(Root, Text) :-
    syntax_error(Path, Line, _, Message),
    \+ in_program(Root, Path, Line, _),
    file_base_name(Path, Name),
    format(string(Text), '~w:~d has a syntax error (~w), but darn may not patch that part', [Name, Line, Message]).

load_notes(Root, Notes) :-
    findall(Note, note(Root, Note), All),
    sort(All, Notes).

note(Root, Note) :-
    error_elsewhere(Root, Note).
note(_, Note) :-
    has_read_input(Place),
    format(string(Note), '~w reads standard input, which darn leaves empty', [Place]).
