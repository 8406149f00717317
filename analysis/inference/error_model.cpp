#include "analysis/inference/error_model.hpp"

#include <Eigen/Cholesky>
#include <cmath>

namespace gcsim {
namespace {

using Eigen::Index, Eigen::MatrixXd, Eigen::VectorXd;

// Student's degrees of freedom: each size in the prior counts as so many observations.
// A model can be wrong at one setting by any amount, so that has Cauchy's tails.
constexpr double usual_weight = 4, roughness_weight = 1;
constexpr int stretching_rounds = 6;

// Matérn's kernel of order 3/2.
double likeness(const Place& one, const Place& other, const Prior& prior) {
  const double distance =
      std::sqrt(3) * std::hypot((one.nursery - other.nursery) / prior.nursery_reach,
                                (one.heap - other.heap) / prior.heap_reach);
  return (1 + distance) * std::exp(-distance);
}

// What two places have in common.
struct Kinship {
  bool common, level, is_same;
  double drift;

  Kinship(const Place& one, const Place& other, const Prior& prior)
      : common(one.is_simulated == other.is_simulated),
        level(one.model == other.model),
        is_same(level && one.settings == other.settings),
        drift(level ? likeness(one, other, prior) : 0) {}
};

// A factor on one of the prior's variances, and the evidence for its next value.
struct Stretch {
  double weight = usual_weight;
  double factor = 1;
  double explained = 0, expected = 0;

  [[nodiscard]] double log_likelihood() const {
    return -weight / 2 * (std::log(factor) + 1 / factor - 1);
  }
  // MacKay's fixed point, under an inverse gamma prior.
  void update() { *this = {weight, (weight + factor * explained) / (weight + expected)}; }
};

double square(double it) { return it * it; }

}  // namespace

class ErrorModel::Process {
 public:
  Process(Prior prior, std::span<const Sighting> seen)
      : prior_(std::move(prior)),
        seen_(seen.begin(), seen.end()),
        drift_(figures()),
        noise_(figures()),
        roughness_(seen.size() * figures(), {roughness_weight}),
        run_speed_(seen.size()) {
    for (std::size_t run = 0; run < seen.size(); ++run) {
      for (const Sighting& other : seen)
        kinships_.emplace_back(seen[run].place, other.place, prior_);
      for (const Sighting::Figure& figure : seen[run].figures)
        rows_.push_back({figure, run, first_at(seen[run].place)});
    }
    // Runs that repeat each other could all be wild, or the model could be. The scales settle on
    // the nearer of the two, so they start by believing the runs.
    for (const Row& row : rows_) {
      if (row.first != row.run || seen[row.run].runs > 1) believe(row);
    }
    for (int round = 0; round < stretching_rounds; ++round) {
      solve();
      stretch();
    }
    solve();
    for_each_stretch([&](const Stretch& it) { log_likelihood_ += it.log_likelihood(); });
  }

  [[nodiscard]] std::size_t figures() const { return prior_.figures.size(); }
  [[nodiscard]] double log_likelihood() const { return log_likelihood_; }
  [[nodiscard]] double speed_variance() const { return speed_.factor * square(prior_.speed); }
  [[nodiscard]] double noise_variance(std::size_t figure) const {
    return noise_[figure].factor * square(prior_.figures[figure].noise);
  }

  [[nodiscard]] VectorXd means(const Place& place) const {
    return links(place).transpose().lazyProduct(weights_);
  }

  // Of the roughness at its places that no run has seen.
  [[nodiscard]] double unseen_variance(std::span<const Term> quantity) const {
    double sum = 0;
    for (std::size_t figure = 0; figure < figures(); ++figure) {
      for (const Term& one : quantity) {
        for (const Term& other : quantity) {
          if (one.place.is(other.place) && first_at(one.place) == seen_.size()) {
            sum += one.weights[figure] * other.weights[figure] *
                   square(prior_.figures[figure].roughness);
          }
        }
      }
    }
    return sum;
  }

  [[nodiscard]] double variance(std::span<const Term> quantity,
                                std::span<const Sighting> planned) const {
    std::vector<const Place*> places;
    for (const Term& it : quantity) places.push_back(&it.place);
    for (const Sighting& it : planned) places.push_back(&it.place);
    MatrixXd joint = covariance(places);
    const Index count = std::ssize(prior_.figures);
    VectorXd sum = VectorXd::Zero(joint.rows());
    Index at = 0;
    for (const Term& it : quantity) {
      sum.segment(at, count) = Eigen::Map<const VectorXd>(it.weights.data(), count);
      at += count;
    }
    const VectorXd with_sum = joint.lazyProduct(sum);
    std::vector<Index> shown;
    for (const Sighting& run : planned) {
      for (const Sighting::Figure& one : run.figures) {
        const Index row = shown.emplace_back(at + static_cast<Index>(one.index));
        joint(row, row) += noise_variance(one.index) / run.runs;
        for (const Sighting::Figure& other : run.figures) {
          joint(row, at + static_cast<Index>(other.index)) +=
              one.on_speed * other.on_speed * speed_variance() / run.runs;
        }
      }
      at += count;
    }
    const VectorXd linked = with_sum(shown);
    return sum.dot(with_sum) - linked.dot(MatrixXd(joint(shown, shown)).llt().solve(linked));
  }

 private:
  struct Row : Sighting::Figure {
    std::size_t run;
    std::size_t first;  // run at the same place
  };

  // Widens both doubts alike, until they explain how the row differs from the first of its figure.
  void believe(const Row& row) {
    const double change = row.ratio - std::ranges::find(rows_, row.index, &Row::index)->ratio;
    const Doubt& doubt = prior_.figures[row.index];
    const double factor = square(change / std::hypot(doubt.drift, doubt.roughness));
    for (Stretch* it : {&roughness_[row.first * figures() + row.index], &drift_[row.index]})
      it->factor = std::max(it->factor, factor);
  }

  // The number of runs, if there is none.
  [[nodiscard]] std::size_t first_at(const Place& place) const {
    const auto is_there = [&](const Sighting& it) { return it.place.is(place); };
    return std::ranges::find_if(seen_, is_there) - seen_.begin();
  }

  // The three parts of a figure's covariance at two places: fixed, drift and roughness.
  [[nodiscard]] std::array<double, 3> parts(std::size_t figure, Kinship kin,
                                            std::size_t first) const {
    const Doubt& doubt = prior_.figures[figure];
    const double rough = first < seen_.size() ? roughness_[first * figures() + figure].factor : 1;
    return {kin.common * square(doubt.common) + kin.level * square(doubt.level),
            kin.drift * drift_[figure].factor * square(doubt.drift),
            kin.is_same * rough * square(doubt.roughness)};
  }
  [[nodiscard]] double whole(std::size_t figure, Kinship kin, std::size_t first) const {
    const auto [fixed, drift, roughness] = parts(figure, kin, first);
    return fixed + drift + roughness;
  }

  // Visits each part of the covariance of each two rows, with the stretches that it depends on.
  template <class Visit>
  void for_each_part(Visit visit) {
    for (Index i = 0; i < std::ssize(rows_); ++i) {
      for (Index j = 0; j < std::ssize(rows_); ++j) {
        const Row& one = rows_[i];
        const Row& other = rows_[j];
        const double runs = seen_[one.run].runs;
        if (one.index == other.index) {
          const auto [fixed, drift, roughness] =
              parts(one.index, kinships_[one.run * seen_.size() + other.run], one.first);
          visit(i, j, fixed);
          visit(i, j, drift, drift_[one.index]);
          visit(i, j, roughness, roughness_[one.first * figures() + one.index]);
        }
        if (one.run == other.run) {
          const double variance = speed_variance() * run_speed_[one.run].factor / runs;
          visit(i, j, one.on_speed * other.on_speed * variance, speed_, run_speed_[one.run]);
        }
        if (i == j) visit(i, j, noise_variance(one.index) / runs, noise_[one.index]);
      }
    }
  }

  void solve() {
    const Index size = std::ssize(rows_);
    MatrixXd matrix = MatrixXd::Zero(size, size);
    for_each_part([&](Index i, Index j, double part, auto&...) { matrix(i, j) += part; });
    const Eigen::LLT<MatrixXd> factored(matrix);
    inverse_ = factored.solve(MatrixXd::Identity(size, size));
    const VectorXd ratios = VectorXd::NullaryExpr(size, [&](Index i) { return rows_[i].ratio; });
    weights_ = inverse_.lazyProduct(ratios);
    log_likelihood_ =
        -ratios.dot(weights_) / 2 - factored.matrixLLT().diagonal().array().log().sum();
  }

  template <class Visit>
  void for_each_stretch(Visit visit) {
    visit(speed_);
    for (auto* group : {&drift_, &noise_, &roughness_, &run_speed_})
      std::ranges::for_each(*group, visit);
  }

  void stretch() {
    for_each_part([&](Index i, Index j, double part, auto&... stretches) {
      for (Stretch* it : std::initializer_list<Stretch*>{&stretches...}) {
        it->explained += weights_(i) * weights_(j) * part;
        it->expected += inverse_(i, j) * part;
      }
    });
    for_each_stretch([](Stretch& it) { it.update(); });
  }

  // Of each row with each figure there.
  [[nodiscard]] MatrixXd links(const Place& place) const {
    std::vector<Kinship> kin;
    kin.reserve(seen_.size());
    for (const Sighting& it : seen_) kin.emplace_back(place, it.place, prior_);
    MatrixXd all = MatrixXd::Zero(std::ssize(rows_), std::ssize(prior_.figures));
    for (Index i = 0; i < all.rows(); ++i) {
      const Row& row = rows_[i];
      all(i, static_cast<Index>(row.index)) = whole(row.index, kin[row.run], row.first);
    }
    return all;
  }

  // Of every figure at every place, given what was seen.
  [[nodiscard]] MatrixXd covariance(std::span<const Place* const> places) const {
    const Index count = std::ssize(prior_.figures);
    const Index size = std::ssize(places) * count;
    MatrixXd before = MatrixXd::Zero(size, size);
    MatrixXd linked(std::ssize(rows_), size);
    for (Index i = 0; i < std::ssize(places); ++i) {
      linked.middleCols(i * count, count) = links(*places[i]);
      const std::size_t first = first_at(*places[i]);
      for (Index j = 0; j < std::ssize(places); ++j) {
        const Kinship kin(*places[i], *places[j], prior_);
        for (Index figure = 0; figure < count; ++figure)
          before(i * count + figure, j * count + figure) = whole(figure, kin, first);
      }
    }
    return before - linked.transpose().lazyProduct(MatrixXd(inverse_.lazyProduct(linked)));
  }

  Prior prior_;
  std::vector<Sighting> seen_;
  std::vector<Kinship> kinships_;  // of each two runs
  std::vector<Row> rows_;
  std::vector<Stretch> drift_, noise_;  // by figure
  std::vector<Stretch> roughness_;      // by the first run at a place, and figure
  std::vector<Stretch> run_speed_;
  Stretch speed_;
  MatrixXd inverse_;
  VectorXd weights_;
  double log_likelihood_ = 0;
};

ErrorModel::ErrorModel(Prior prior, std::span<const Sighting> seen)
    : process_(std::make_shared<Process>(std::move(prior), seen)) {}

std::vector<double> ErrorModel::factors(const Place& place) const {
  const VectorXd all = process_->means(place).array().exp();
  return {all.begin(), all.end()};
}

double ErrorModel::deviation(std::span<const Term> quantity,
                             std::span<const Sighting> planned) const {
  return std::sqrt(std::max(process_->variance(quantity, planned), 0.0));
}

double ErrorModel::range(std::span<const Term> quantity, double tails) const {
  const double rough = std::max(process_->unseen_variance(quantity), 0.0);
  const double rest = std::max(square(deviation(quantity)) - rough, 0.0);
  return std::hypot(nine_in_ten * std::sqrt(rest), tails * std::sqrt(rough));
}

double ErrorModel::noise(std::size_t figure) const {
  return std::sqrt(process_->noise_variance(figure));
}

double ErrorModel::speed() const { return std::sqrt(process_->speed_variance()); }

double ErrorModel::log_likelihood() const { return process_->log_likelihood(); }

}  // namespace gcsim
