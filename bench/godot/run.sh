#!/bin/sh
# Runs this project in the Godot that $GODOT names, or in `godot`. It needs a display. main.gd lists the flags.
PEER_CWD=$PWD exec "${GODOT:-godot}" --path "$(dirname "$0")" --audio-driver Dummy -- "$@"
