/** Samples in one frame of the spectrogram, and between frames. */
export const WINDOW = 400;
export const HOP = 160;
export const HEAD_SIZE = 64;

/** The converted networks. They are converted only when missing, so a change to the converter needs new names. */
export const ENCODER_FILE = 'linx-encoder-1.onnx';
export const DECODER_FILE = 'linx-decoder-1.onnx';
export const WEIGHTS_FILE = 'model.safetensors';
