#pragma once

#include <memory>
#include <vector>

#include "dynamics/bodies.hpp"

namespace riprap {

class Device;
class DeviceWorld;
class LawTable;

// Loads riprap-cuda.so. Throws InputError if that or a GPU is missing.
const Device& open_gpu();

// Ties a world to its part on a device, if it has one, and knows when the host's copy of the grains has gone stale.
class DeviceLink {
 public:
  explicit DeviceLink(const Device* device);
  DeviceLink(const DeviceLink& other);
  DeviceLink(DeviceLink&& other) noexcept;
  DeviceLink& operator=(const DeviceLink& other);
  DeviceLink& operator=(DeviceLink&& other) noexcept;
  ~DeviceLink();

  explicit operator bool() const { return world_ != nullptr; }
  DeviceWorld* operator->() const { return world_.get(); }
  [[nodiscard]] DeviceWorld* get() const { return world_.get(); }
  [[nodiscard]] const Device* device() const { return device_; }

  // Of bodies that have just been arranged.
  void hand_over(Bodies& bodies, const LawTable& laws, const Units& units);
  void note_motion() { stale_ = true; }
  // Returns whether there was any need.
  bool fetch(Bodies& bodies);

 private:
  const Device* device_;
  std::unique_ptr<DeviceWorld> world_;
  std::vector<int> shape_parts_;  // what the device has of each shape
  bool stale_ = false;
};

}  // namespace riprap
