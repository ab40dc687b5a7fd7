"""Writes reference.json: what the original whisper-tiny, run by transformers in 32 bits, computes for speech.wav.

    pip install torch transformers
    python test/voice/whisper-reference/generate.py .cache/models/whisper-tiny
    npm run format

speech.wav starts with silence, since the original pads the start by reflection and ours pads it with zeros. It came from:

    espeak-ng -v en-us -s 150 --stdout "Play some music in the kitchen, please." |
      ffmpeg -i - -af adelay=100 -ar 16000 -bitexact speech.wav
"""

import json
import sys
import wave
from pathlib import Path

import numpy
import torch
import transformers
from tokenizers import Tokenizer

HERE = Path(__file__).parent
MODEL = Path(sys.argv[1])
PROMPT = ["startoftranscript", "en", "transcribe", "notimestamps"]
# Whole tensors would take 20 MB. These frames (10 ms each) and steps (20 ms each) are in the speech, but for the last.
FRAMES = [20, 70, 120, 170, 220, 2000]
STEPS = [10, 50, 90, 1000]
CHANNEL_STRIDE = 7
LIKELIEST = 5


def rounded(tensor):
    return [round(value, 4) for value in tensor.flatten().tolist()]


torch.set_grad_enabled(False)
with wave.open(str(HERE / "speech.wav")) as wav:
    samples = numpy.frombuffer(wav.readframes(wav.getnframes()), "<i2") / 32768
whisper = transformers.WhisperForConditionalGeneration.from_pretrained(MODEL, dtype=torch.float32).eval()
tokenizer = Tokenizer.from_file(str(MODEL / "tokenizer.json"))

features = transformers.WhisperFeatureExtractor()(samples, sampling_rate=16000, return_tensors="pt").input_features
encoded = whisper.model.encoder(features).last_hidden_state

# Our encoder ends with each decoder layer's keys and values.
projections = {
    f"{index}.{part}": rounded(getattr(layer.encoder_attn, f"{part}_proj")(encoded)[0, STEPS, ::CHANNEL_STRIDE])
    for index, layer in enumerate(whisper.model.decoder.layers)
    for part in "kv"
}

tokens = [tokenizer.token_to_id(f"<|{name}|>") for name in PROMPT]
end = tokenizer.token_to_id("<|endoftext|>")
while True:
    logits = whisper(encoder_outputs=(encoded,), decoder_input_ids=torch.tensor([tokens])).logits[0]
    best = int(logits[-1, : end + 1].argmax())
    if best == end:
        break
    tokens.append(best)

reference = {
    "madeWith": f"transformers {transformers.__version__}, torch {torch.__version__}",
    "frames": FRAMES,
    "steps": STEPS,
    "channelStride": CHANNEL_STRIDE,
    "promptLength": len(PROMPT),
    "text": tokenizer.decode(tokens).strip(),
    "tokens": tokens,
    "spectrogram": rounded(features[0, :, FRAMES].T),
    "projections": projections,
    "likeliestAfterEachToken": [
        {"ids": row.indices.tolist(), "logProbabilities": rounded(row.values)}
        for row in (scores.topk(LIKELIEST) for scores in logits.log_softmax(-1))
    ],
}
(HERE / "reference.json").write_text(json.dumps(reference) + "\n")
