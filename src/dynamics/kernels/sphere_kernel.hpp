#pragma once

#include "dynamics/kernels.hpp"
#include "dynamics/kernels/rows.hpp"

// Contacts never read positions. They advance their own gap and normal by the bodies' motion in the step, which is a
// small difference and so is safe in single precision.

namespace riprap::RIPRAP_TARGET {

template <bool Hertz, bool Rolling>
class SphereKernel {
 public:
  RIPRAP_INLINE explicit SphereKernel(const ContactJob& job) : job_(job) {}

  // Each pass is short enough for the processor to overlap one register of contacts with the next.
  [[gnu::flatten]] Losses<double> run() {
    constexpr std::size_t batch = 8;
    for (std::size_t start = 0; start < job_.count; start += batch * pack_size) {
      const std::size_t end = job_.count < start + batch * pack_size ? job_.count : start + batch * pack_size;
      Moved moved[batch];
      for_lanes(start, end, [&](std::size_t pack, int lane) { move(pack, lane, moved[pack % batch]); });
      for_lanes(start, end, [&](std::size_t pack, int lane) { stiffen(pack, lane, moved[pack % batch]); });
      for_lanes(start, end, [&](std::size_t pack, int lane) {
        // The next batch comes from memory during the pass that reads least.
        if (lane == 0 && (pack + batch) * pack_size < job_.count)
          ask_for_bytes(job_.contacts + pack + batch, sizeof(ContactPack));
        press(pack, lane, moved[pack % batch]);
      });
      for_lanes(start, end, [&](std::size_t pack, int lane) {
        const ContactPack& contacts = job_.contacts[pack];
        add_opposed(loads_of(lane, moved[pack % batch]), rows_at(job_.loads, contacts.first + lane),
                    rows_at(job_.loads, contacts.second_row + lane));
      });
      if (!job_.periodic) continue;
      for_lanes(start, end, [&](std::size_t pack, int lane) { add_virial(pack, lane, moved[pack % batch]); });
    }
    return conclude(job_.virial);
  }

  // All passes for one register.
  RIPRAP_INLINE Opposed one(std::uint32_t slot) {
    const auto lane = static_cast<int>(slot % pack_size);
    Moved moved;
    move(slot / pack_size, lane, moved);
    stiffen(slot / pack_size, lane, moved);
    press(slot / pack_size, lane, moved);
    if (job_.periodic) add_virial(slot / pack_size, lane, moved);
    return loads_of(lane, moved);
  }

  RIPRAP_INLINE Losses<double> conclude(Tensor* virial) const {
    add_totals(virial_, virial);
    return {total(losses_.damping), total(losses_.friction)};
  }

 private:
  // What one pass over a pack leaves for the next.
  struct alignas(64) Moved {
    VectorPack<float> slip;
    float earlier_gap[pack_size];
    float root_stiffness[pack_size];
    float first_arm[pack_size];
    float second_arm[pack_size];
    VectorPack<float> force;  // on the first body
    VectorPack<float> lever;  // the torque for each unit of arm
    VectorPack<float> couple;
  };

  template <class Body>
  static RIPRAP_INLINE void for_lanes(std::size_t start, std::size_t end, const Body& body) {
    for (std::size_t i = start; i < end; i += float_width) body(i / pack_size, static_cast<int>(i % pack_size));
  }

  RIPRAP_INLINE Rows motions_of(const std::uint32_t* bodies) const { return load_rows(rows_at(job_.motions, bodies)); }

  RIPRAP_INLINE void move(std::size_t pack, int lane, Moved& moved) const {
    ContactPack& contacts = job_.contacts[pack];
    const Rows a = motions_of(contacts.first + lane);
    const Rows b = motions_of(contacts.second + lane);
    const Vector earlier_normal = load(contacts.normal, lane);
    const Floats earlier_gap = load(contacts.gap + lane);
    const Vector branch = (a.radius + b.radius + earlier_gap) * earlier_normal;
    Vector shift = b.linear - a.linear;
    if (job_.periodic) shift += strain_.of(branch);
    const Vector normal = normalized(branch + shift);
    const Floats gap = earlier_gap + Floats(0.5) * dot(shift, earlier_normal + normal);
    const Floats first_arm = a.radius + Floats(0.5) * gap;
    const Floats second_arm = b.radius + Floats(0.5) * gap;
    // The centres move along a chord and the surfaces along its arc. Without this, a pair that turns as one slips.
    const Floats arc_excess = Floats(1.0 / 6) * norm2(normal - earlier_normal);
    const Vector relative = shift - cross(first_arm * a.angular + second_arm * b.angular, normal) + arc_excess * shift;
    const Floats twist = Floats(0.5) * dot(a.angular + b.angular, normal);
    const auto carry = [&](VectorPack<float>& spring) {
      store(twisted(tilted(load(spring, lane), earlier_normal, normal), normal, twist), spring, lane);
    };
    carry(contacts.spring);
    if constexpr (Rolling) carry(job_.rolling[pack].spring);
    store(normal, contacts.normal, lane);
    store(gap, contacts.gap + lane);
    store(relative - dot(relative, normal) * normal, moved.slip, spot(lane));
    store(earlier_gap, moved.earlier_gap + spot(lane));
    store(first_arm, moved.first_arm + spot(lane));
    store(second_arm, moved.second_arm + spot(lane));
  }

  RIPRAP_INLINE void stiffen(std::size_t pack, int lane, Moved& moved) const {
    const ContactPack& contacts = job_.contacts[pack];
    store(root_stiffness_at(Hertz, load(contacts.stiffness + lane), Floats(1.0), load(contacts.gap + lane)),
          moved.root_stiffness + spot(lane));
  }

  RIPRAP_INLINE void press(std::size_t pack, int lane, Moved& moved) {
    ContactPack& contacts = job_.contacts[pack];
    const LawCoefficients<Floats> law{load(contacts.stiffness + lane), load(contacts.damping + lane),
                                      load(contacts.shear + lane), load(contacts.friction + lane)};
    const Vector normal = load(contacts.normal, lane);
    Vector spring = load(contacts.spring, lane);
    const ContactMotion<Floats> motion{load(contacts.gap + lane), load(moved.earlier_gap + spot(lane)),
                                       load(moved.slip, spot(lane)), Floats(job_.per_step)};
    const ContactForce<Floats> force =
        force_from(load(moved.root_stiffness + spot(lane)), law, Floats(1.0), motion, spring, losses_);
    store(spring, contacts.spring, lane);
    store(force.shear - force.normal * normal, moved.force, spot(lane));
    if constexpr (Rolling) {
      RollingPack& rolling = job_.rolling[pack];
      const Vector turn = motions_of(contacts.second + lane).angular - motions_of(contacts.first + lane).angular;
      spring = load(rolling.spring, lane);
      store(rolling_torque(force, load(rolling.friction + lane), load(rolling.radius + lane), normal, turn, spring,
                           losses_),
            moved.couple, spot(lane));
      store(spring, rolling.spring, lane);
    }
    store(cross(normal, force.shear), moved.lever, spot(lane));
  }

  static RIPRAP_INLINE Opposed loads_of(int lane, const Moved& moved) {
    const Vector lever = load(moved.lever, spot(lane));
    Opposed loads{load(moved.force, spot(lane)), load(moved.first_arm + spot(lane)) * lever,
                  -load(moved.second_arm + spot(lane)) * lever};
    if constexpr (Rolling) {
      loads.first_torque += load(moved.couple, spot(lane));
      loads.second_torque += load(moved.couple, spot(lane));
    }
    return loads;
  }

  RIPRAP_INLINE void add_virial(std::size_t pack, int lane, const Moved& moved) {
    const Floats distance = load(moved.first_arm + spot(lane)) + load(moved.second_arm + spot(lane));
    virial_.add_contact(load(moved.force, spot(lane)), distance * load(job_.contacts[pack].normal, lane));
  }

  const ContactJob job_;
  const Components<Floats> strain_ = in_every_lane<Floats>(job_.strain);
  Components<Floats> virial_ = in_every_lane<Floats>({});
  Losses<Floats> losses_{Floats(0.0), Floats(0.0)};
};

}  // namespace riprap::RIPRAP_TARGET
