#!/bin/sh
# Written by `darn hook install`; `darn hook remove` takes it out.
input=$(cat && echo .)
name=${0##*/}
status=0

# The mirror lets the earlier hook keep its name, and still find what lies beside it and above it.
earlier=$(CDPATH='' cd "${0%/*}" && pwd -P).before-darn-$name/$name
[ -e "$earlier" ] || earlier=$0.before-darn
if [ -x "$earlier" ]; then
    printf %s "${input%.}" | "$earlier" "$@"
    status=$?
fi

settings=$(git rev-parse --git-common-dir)/darn-$name
if [ -f "$settings" ] && { [ $status = 0 ] || [ "$name" != pre-push ]; }; then
    printf %s "${input%.}" | sh "$settings"
    [ $? != 1 ] || status=1
fi
exit $status
