// It stays open between phrases, since opening it would cut off the first syllable.
const CLOSE_AFTER_MS = 30_000;

type Hear = (samples: Int16Array, rate_hz: number, last: boolean) => void;

interface Opened {
  stream: MediaStream;
  context: AudioContext;
  port: MessagePort;
}

async function open(): Promise<Opened> {
  // The recogniser does its own levelling, but the page's own sounds must be kept out.
  const audio = { channelCount: 1, echoCancellation: true, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const context = new AudioContext();
  await context.audioWorklet.addModule("/microphone.js");
  const node = new AudioWorkletNode(context, "microphone", { numberOfOutputs: 0 });
  context.createMediaStreamSource(stream).connect(node);
  return { stream, context, port: node.port };
}

// The page's own microphone. Nothing leaves it except between `start` and `stop`.
export class Microphone {
  private opened?: Promise<Opened>;
  private closing?: number;

  // Browsers offer one only to localhost and to HTTPS.
  static offered(): boolean {
    return "mediaDevices" in navigator;
  }

  async start(hear: Hear): Promise<void> {
    clearTimeout(this.closing);
    try {
      const { context, port, stream } = await (this.opened ??= open());
      if (!stream.active) throw new Error("it has been unplugged; try again");
      port.onmessage = ({ data }: MessageEvent<{ samples: Int16Array; last: boolean }>) => {
        if (data.last) this.closing = setTimeout(() => this.close(), CLOSE_AFTER_MS);
        hear(data.samples, context.sampleRate, data.last);
      };
      port.postMessage(true);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  stop(): void {
    this.whenOpen(({ port }) => port.postMessage(false));
  }

  private close(): void {
    this.whenOpen(({ stream, context }) => {
      for (const track of stream.getTracks()) track.stop();
      void context.close();
    });
    this.opened = undefined;
  }

  // `start` reports a failure to open.
  private whenOpen(use: (opened: Opened) => void): void {
    this.opened?.then(use, () => undefined);
  }
}
