#include "input/recogniser.hpp"

#include "core/error.hpp"

#ifdef HADLEY_SPEECH_MODEL
#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pocketsphinx.h>
#include <sphinxbase/err.h>
#include <sphinxbase/jsgf.h>

#include "input/phrases.hpp"
#endif

namespace hadley::input {
#ifdef HADLEY_SPEECH_MODEL
namespace {

// Scores are PocketSphinx's, of about 0.1 nat each. A phrase must lead every other command by so much. It may lag a
// little behind its lookalikes, and further behind free English, which can follow any accent.
struct Margins {
  double lead, lag_of_lookalikes, lag_of_english_per_s;
};
constexpr Margins kUsualMargins{60, 50, 1300};
// A needless stop does no harm, and a missed one may. Its "p" is often not sounded, too.
constexpr Margins kMarginsOfStop{0, 150, 2000};
// Free English is made of the words that are at least this likely: about 4000.
constexpr double kCommonWord = 1.4e-5;
constexpr double kLongestPhrase_s = 8;

std::filesystem::path model_folder() {
  const char* given = std::getenv("HADLEY_SPEECH_MODEL");
  return given != nullptr && *given != 0 ? given : HADLEY_SPEECH_MODEL;
}

std::set<std::string> words_of_phrases() {
  std::string text;
  for (const Phrase& phrase : kPhrases) text += fmt::format("{} {} ", phrase.words, phrase.lookalikes);
  std::erase_if(text, [](char letter) { return std::string_view("|()[]").find(letter) != std::string_view::npos; });
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

std::string phrases_except(std::string_view command) {
  std::vector<std::string_view> sentences;
  for (const Phrase& phrase : kPhrases) {
    if (phrase.command.name() != command) sentences.push_back(phrase.words);
  }
  return fmt::to_string(fmt::join(sentences, " | "));
}

}  // namespace

class Recogniser::Decoder {
 public:
  struct Guess {
    std::string words;
    double score = 0;
  };

  explicit Decoder(const std::filesystem::path& folder) {
    err_set_logfp(nullptr);
    // Scores from different searches can be compared only if each has scored every sound of the model.
    const std::unique_ptr<cmd_ln_t, decltype(&cmd_ln_free_r)> config(
        cmd_ln_init(nullptr, ps_args(), 1, "-hmm", (folder / "en-us").c_str(), "-compallsen", "yes", "-remove_silence",
                    "no", "-bestpath", "no", "-fwdflat", "no", "-maxhmmpf", "3000", nullptr),
        cmd_ln_free_r);
    decoder_.reset(ps_init(config.get()));
    require(decoder_ != nullptr);
    const std::unique_ptr<ngram_model_t, decltype(&ngram_model_free)> english(
        ngram_model_read(config.get(), (folder / "en-us.lm.bin").c_str(), NGRAM_AUTO, ps_get_logmath(decoder_.get())),
        ngram_model_free);
    require(english != nullptr);

    add_words(folder / "cmudict-en-us.dict", words_of_phrases(), *english);
    require(ps_set_lm(decoder_.get(), "english", english.get()) == 0);
    // A grammar is so small that nothing need be pruned from it.
    for (const char* beam : {"-beam", "-pbeam", "-wbeam"}) cmd_ln_set_float_r(config.get(), beam, 1e-80);
  }

  Guess guess_freely(const Utterance& utterance) { return guess("english", utterance); }

  Guess guess_among(std::string_view sentences, const Utterance& utterance) {
    const std::string grammar = fmt::format("#JSGF V1.0; grammar g; public <s> = {};", sentences);
    // In steps, since ps_set_jsgf_string never frees what it has parsed.
    const std::unique_ptr<jsgf_t, decltype(&jsgf_grammar_free)> parsed(jsgf_parse_string(grammar.c_str(), nullptr),
                                                                       jsgf_grammar_free);
    require(parsed != nullptr);
    const float weight = cmd_ln_float32_r(ps_get_config(decoder_.get()), "-lw");
    const std::unique_ptr<fsg_model_t, decltype(&fsg_model_free)> model(
        jsgf_build_fsg(parsed.get(), jsgf_get_public_rule(parsed.get()), ps_get_logmath(decoder_.get()), weight),
        fsg_model_free);
    require(model && ps_set_fsg(decoder_.get(), "grammar", model.get()) == 0);
    return guess("grammar", utterance);
  }

 private:
  Guess guess(const char* search, const Utterance& utterance) {
    ps_decoder_t* decoder = decoder_.get();
    // A new stream forgets the noise of the last.
    require(ps_set_search(decoder, search) == 0 && ps_start_stream(decoder) == 0 && ps_start_utt(decoder) == 0);
    ps_process_raw(decoder, utterance.samples.data(), utterance.samples.size(), 0, 1);
    ps_end_utt(decoder);
    int32 score = 0;
    const char* words = ps_get_hyp(decoder, &score);
    return words != nullptr ? Guess{words, static_cast<double>(score)} : Guess{"", -HUGE_VAL};
  }

  static void require(bool worked) {
    if (!worked) throw core::RunError("the speech model in {} is damaged; install it again", model_folder().string());
  }

  void add_words(const std::filesystem::path& dictionary, const std::set<std::string>& needed, ngram_model_t& english) {
    std::map<std::string, int> counts;
    const auto add = [&](const std::string& word, const std::string& phones) {
      const int count = ++counts[word];
      const std::string entry = count == 1 ? word : fmt::format("{}({})", word, count);
      require(ps_add_word(decoder_.get(), entry.c_str(), phones.c_str(), 0) >= 0);
    };
    for (const auto& [word, phones] : kPronunciations) add(std::string(word), std::string(phones));
    const std::map<std::string, int> ours = counts;

    const int common = logmath_log(ps_get_logmath(decoder_.get()), kCommonWord);
    const auto is_common = [&](const std::string& word) {
      const int32 id = ngram_wid(&english, word.c_str());
      int32 order = 0;
      return id != NGRAM_INVALID_WID && ngram_ng_prob(&english, id, nullptr, 0, &order) >= common;
    };
    // Lines such as "on(2) AO N".
    std::ifstream file(dictionary);
    for (std::string line; std::getline(file, line);) {
      const std::string word = line.substr(0, line.find_first_of("( "));
      if (!ours.contains(word) && (needed.contains(word) || is_common(word)))
        add(word, line.substr(line.find(' ') + 1));
    }
  }

  std::unique_ptr<ps_decoder_t, decltype(&ps_free)> decoder_{nullptr, ps_free};
};

std::string Recogniser::unavailable() {
  for (const char* part : {"en-us/mdef", "en-us/means", "en-us.lm.bin", "cmudict-en-us.dict"}) {
    if (std::error_code ignored; std::filesystem::exists(model_folder() / part, ignored)) continue;
    return fmt::format("voice needs {}; install pocketsphinx-en-us, or name its folder in HADLEY_SPEECH_MODEL",
                       (model_folder() / part).string());
  }
  return "";
}

Recogniser::Recogniser() {
  if (const std::string why = unavailable(); !why.empty()) throw core::InputError("{}", why);
  decoder_ = std::make_unique<Decoder>(model_folder());
}

Recognition Recogniser::recognise(const Sound& sound) {
  const Utterance utterance = utterance_in(sound);
  if (utterance.samples.empty() || utterance.samples.size() > kLongestPhrase_s * kSpeechRate_hz) return {};
  const Decoder::Guess english = decoder_->guess_freely(utterance);
  const Decoder::Guess best = decoder_->guess_among(phrases_except(""), utterance);
  const auto phrase = std::ranges::find(kPhrases, best.words, &Phrase::words);
  if (phrase == kPhrases.end()) return {english.words};

  const Margins& margins = phrase->words == "stop" ? kMarginsOfStop : kUsualMargins;
  if (english.score - best.score > margins.lag_of_english_per_s * utterance.spoken_s) return {english.words};
  const Decoder::Guess lookalike = decoder_->guess_among(phrase->lookalikes, utterance);
  if (lookalike.score - best.score > margins.lag_of_lookalikes) return {lookalike.words};
  const Decoder::Guess rival = decoder_->guess_among(phrases_except(phrase->command.name()), utterance);
  if (best.score - rival.score < margins.lead) return {fmt::format("{}, or {}", best.words, rival.words)};
  return {best.words, phrase->command};
}

#else

class Recogniser::Decoder {};

std::string Recogniser::unavailable() {
  return "this Hadley was built without voice; install libpocketsphinx-dev, libsphinxbase-dev and pocketsphinx-en-us, "
         "and build it again with -DHADLEY_VOICE=ON";
}

Recogniser::Recogniser() { throw core::InputError("{}", unavailable()); }

Recognition Recogniser::recognise(const Sound& /*sound*/) { return {}; }

#endif

Recogniser::~Recogniser() = default;

}  // namespace hadley::input
