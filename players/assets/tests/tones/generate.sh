#!/bin/sh
# Makes the files in this folder, with Debian's sox, vorbis-tools and lame.
# Each is a quarter of a second at half of full scale: 440 Hz, with 660 Hz on the right if it is stereo.
set -eu
cd "$(dirname "$0")"
sox -D -r 22050 -c 1 -n -b 16 mono.wav synth 0.25 sine 440 vol 0.5
sox -D -r 44100 -c 2 -n -b 16 stereo.wav synth 0.25 sine 440 sine 660 vol 0.5
for name in mono stereo; do
    oggenc --quiet --serial 1 --quality 4 $name.wav
    lame --quiet -V 4 --add-id3v2 --tt tone $name.wav $name.mp3
    rm $name.wav
done
