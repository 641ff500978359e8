// The audio worklet of devices/microphone.ts. Told true, it posts what it hears in pieces; told false, it ends.

// As JSON, a piece must fit one message of the link.
const PIECE_SAMPLES = 8000;
// People let go of the key within their last word.
const LISTEN_ON_S = 0.2;
// Within the engine's limit of 10 s.
const LONGEST_S = 9;

declare const currentTime: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;

class MicrophoneTap extends AudioWorkletProcessor {
  private samples: number[] = [];
  private end_s?: number;

  constructor() {
    super();
    this.port.onmessage = ({ data: talking }: MessageEvent<boolean>) => {
      if (talking) this.end_s = currentTime + LONGEST_S;
      else if (this.end_s !== undefined) this.end_s = Math.min(this.end_s, currentTime + LISTEN_ON_S);
    };
  }

  process([channels]: Float32Array[][]): boolean {
    if (this.end_s === undefined) return true;
    for (const sample of channels.at(0) ?? []) this.samples.push(Math.max(-1, Math.min(sample, 1)) * 32_767);
    const last = currentTime >= this.end_s;
    while (this.samples.length > PIECE_SAMPLES) this.post(false);
    if (last) {
      this.post(true);
      this.end_s = undefined;
    }
    return true;
  }

  private post(last: boolean): void {
    this.port.postMessage({ samples: Int16Array.from(this.samples.splice(0, PIECE_SAMPLES)), last });
  }
}

registerProcessor("microphone", MicrophoneTap);

export {};
