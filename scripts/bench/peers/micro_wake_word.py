"""Prints how often microWakeWord wakes in each file of raw 16 kHz audio: micro_wake_word.py MODEL FILE…"""

import sys

from pymicro_wakeword import MicroWakeWord, MicroWakeWordFeatures, Model

# In features of 10 ms. One phrase scores high for a while.
REST = 200

model, features = MicroWakeWord.from_builtin(Model(sys.argv[1])), MicroWakeWordFeatures()
for name in sys.argv[2:]:
    with open(name, "rb") as file:
        audio = file.read()
    wakes, last = 0, -REST
    for at, feature in enumerate(features.process_streaming(audio)):
        if model.process_streaming(feature) and at - last >= REST:
            wakes, last = wakes + 1, at
    print(wakes)
