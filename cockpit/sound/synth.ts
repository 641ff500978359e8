import type { Mix } from "./mix";

const GLIDE_S = 0.07;
// A mix that is not renewed dies away, as when the run is paused or the link is lost.
const LASTS_S = 0.6;
const NOISE_S = 3;
const BEEP_S = 0.16;
// Each is told by its tune: rising, one note, two equal notes, or high and low in turn.
const TUNES_HZ = { good: [660, 880, 1100], plain: [880], warning: [740, 740], alarm: [990, 700, 990, 700] };
export type Alert = keyof typeof TUNES_HZ;

interface Source {
  frequency: AudioParam;
  gain: AudioParam;
}

// Makes every sound from oscillators and noise.
export class Synth {
  private readonly out: AudioNode;
  private readonly noise: AudioBuffer;
  private readonly sources: Record<keyof Mix, Source>;

  // Tyres on a road `squeal` in a narrow band; soil hisses in a wide one.
  constructor(
    private readonly context: BaseAudioContext,
    squeal: boolean,
  ) {
    this.out = new DynamicsCompressorNode(context, { threshold: -10, knee: 8, ratio: 12 });
    this.out.connect(new GainNode(context, { gain: 0.6 })).connect(context.destination);
    this.noise = context.createBuffer(1, NOISE_S * context.sampleRate, context.sampleRate);
    this.noise.copyToChannel(Float32Array.from({ length: this.noise.length }, () => 2 * Math.random() - 1), 0);
    this.sources = {
      motor: this.hum("sawtooth", 650),
      whine: this.hum("triangle", 2400),
      rolling: this.hiss("lowpass", 1),
      scrub: this.hiss("bandpass", squeal ? 22 : 0.8),
      wind: this.hiss("bandpass", 0.6),
    };
  }

  play(mix: Mix): void {
    const now_s = this.context.currentTime;
    for (const name of Object.keys(mix) as (keyof Mix)[]) {
      const { frequency, gain } = this.sources[name];
      frequency.setTargetAtTime(mix[name].frequency_hz, now_s, GLIDE_S);
      gain.cancelScheduledValues(now_s + GLIDE_S);
      gain.setTargetAtTime(mix[name].gain, now_s, GLIDE_S).setTargetAtTime(0, now_s + LASTS_S, GLIDE_S);
    }
  }

  // A thud, with more rattle the harder it is.
  strike(strength: number): void {
    const { context } = this;
    const thud = new OscillatorNode(context, { frequency: 110 });
    thud.frequency.setTargetAtTime(45, context.currentTime, 0.05);
    this.pluck(thud, thud, 0.15 + 0.7 * strength, 0.08);
    const rattle = new AudioBufferSourceNode(context, { buffer: this.noise });
    const dulled = rattle.connect(new BiquadFilterNode(context, { frequency: 300 + 1500 * strength }));
    this.pluck(rattle, dulled, strength, 0.04);
  }

  alert(kind: Alert): void {
    TUNES_HZ[kind].forEach((frequency, i) => {
      const beep = new OscillatorNode(this.context, { frequency });
      this.pluck(beep, beep, 0.25, BEEP_S / 3, i * BEEP_S);
    });
  }

  private pluck(source: AudioScheduledSourceNode, last: AudioNode, peak: number, decay_s: number, after_s = 0): void {
    const start_s = this.context.currentTime + after_s;
    const envelope = new GainNode(this.context, { gain: 0 });
    envelope.gain.setTargetAtTime(peak, start_s, 0.002).setTargetAtTime(0, start_s + 0.02, decay_s);
    last.connect(envelope).connect(this.out);
    source.onended = () => envelope.disconnect();
    source.start(start_s);
    source.stop(start_s + 8 * decay_s);
  }

  private hum(type: OscillatorType, cutoff_hz: number): Source {
    const oscillator = new OscillatorNode(this.context, { type, frequency: 50 });
    oscillator.start();
    const dulled = oscillator.connect(new BiquadFilterNode(this.context, { frequency: cutoff_hz }));
    return { frequency: oscillator.frequency, gain: this.fader(dulled) };
  }

  private hiss(type: BiquadFilterType, Q: number): Source {
    const noise = new AudioBufferSourceNode(this.context, { buffer: this.noise, loop: true });
    noise.start(0, NOISE_S * Math.random());
    const filter = new BiquadFilterNode(this.context, { type, Q });
    return { frequency: filter.frequency, gain: this.fader(noise.connect(filter)) };
  }

  private fader(input: AudioNode): AudioParam {
    const fader = new GainNode(this.context, { gain: 0 });
    input.connect(fader).connect(this.out);
    return fader.gain;
  }
}
