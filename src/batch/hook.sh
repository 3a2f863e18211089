#!/bin/sh
# Written by `darn hook install`; `darn hook remove` takes it out.
input=$(cat && echo .)
earlier=$0.before-darn
status=0

# A shell script may go by its own name, so it is run under the one that it had.
run_earlier() {
    case $(head -n 1 "$earlier" | tr -d '\000') in
    '#!/bin/sh' | '#!/usr/bin/env sh') shell='sh' ;;
    '#!/bin/bash' | '#!/usr/bin/bash' | '#!/usr/bin/env bash') shell='bash' ;;
    *) exec "$earlier" "$@" ;;
    esac
    # shellcheck disable=SC2016
    exec "$shell" -c '. "$0.before-darn"' "$0" "$@"
}

if [ -x "$earlier" ]; then
    printf %s "${input%.}" | (run_earlier "$@")
    status=$?
fi

settings=$(git rev-parse --git-common-dir)/darn-${0##*/}
if [ -f "$settings" ] && { [ $status = 0 ] || [ "${0##*/}" != pre-push ]; }; then
    printf %s "${input%.}" | sh "$settings"
    [ $? != 1 ] || status=1
fi
exit $status
