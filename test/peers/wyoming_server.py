"""A speech server on the `wyoming` package's own transport and events. It tells what it was given, in place of a model."""

import asyncio
import json
import sys

from wyoming.asr import Transcribe, Transcript, TranscriptChunk, TranscriptStart
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.server import AsyncEventHandler, AsyncServer
from wyoming.tts import Synthesize


def tell(**facts):
    print(json.dumps(facts), flush=True)


class Handler(AsyncEventHandler):
    seconds = 0

    async def handle_event(self, event):
        if Transcribe.is_type(event.type):
            self.request = Transcribe.from_event(event)
        elif AudioStart.is_type(event.type):
            self.rate = AudioStart.from_event(event).rate
        elif AudioChunk.is_type(event.type):
            self.seconds += AudioChunk.from_event(event).seconds
        elif AudioStop.is_type(event.type):
            tell(model=self.request.name, language=self.request.language, rate=self.rate, seconds=round(self.seconds, 3))
            for answer in [TranscriptStart(), TranscriptChunk(text="音量"), Transcript(text=" 音量调到三十")]:
                await self.write_event(answer.event())
        elif Synthesize.is_type(event.type):
            await self.speak(Synthesize.from_event(event))
        return True

    async def speak(self, request):
        voice = request.voice and request.voice.name
        tell(text=request.text, voice=voice)
        if voice == "nobody":
            return await self.write_event(Error(text="no such voice").event())
        form = dict(rate=22050, width=2, channels=1)
        chunks = [AudioChunk(**form, audio=bytes([10, index]) * 2205) for index in range(10)]
        for answer in [AudioStart(**form), *chunks, AudioStop()]:
            await self.write_event(answer.event())


async def main():
    await AsyncServer.from_uri(sys.argv[1]).start(Handler)
    print("ready", file=sys.stderr, flush=True)
    await asyncio.Event().wait()


asyncio.run(main())
