#pragma once

#include <filesystem>

namespace riprap {

// Keeps other runs out of a folder for as long as it lives, or its process does. It leaves no file behind.
class FolderLock {
 public:
  FolderLock() = default;
  // Throws InputError if another run has it.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(FolderLock&& other) noexcept;
  FolderLock& operator=(FolderLock&& other) noexcept;
  ~FolderLock();

 private:
  int descriptor_ = -1;
};

}  // namespace riprap
