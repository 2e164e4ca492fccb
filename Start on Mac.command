#!/bin/sh
# Double-click this file to open Shapley Drivers in your browser.

works() {
    found=$(command -v "$1") || return
    # Without Apple's developer tools, a Mac's own python3 only offers to install them.
    if [ "$found" = /usr/bin/python3 ] && command -v xcode-select >/dev/null; then
        xcode-select -p >/dev/null 2>&1 || return
    fi
    "$found" -c 'import sys; sys.exit(sys.version_info < (3, 8))' >/dev/null 2>&1
}

for python in python3.13 python3.12 python3.11 python3; do
    if works "$python"; then
        exec "$python" "$(dirname "$0")/run.py" "$@"
    fi
done

echo "Shapley Drivers needs Python, which is free and is not on this computer yet."
echo
echo "  1. Go to https://www.python.org/downloads/macos/"
echo "  2. Under Python 3.13, download the macOS installer and run it."
echo "  3. Double-click this file again."
exit 1
