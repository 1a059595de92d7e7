#include "core/launch.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <memory>

#include "core/error.hpp"
#include "core/modules.hpp"
#include "core/ranks.hpp"
#include "core/transport.hpp"

namespace riprap {
namespace {

long number(const char* name) { return std::strtol(environment_variable(name).c_str(), nullptr, 10); }

// As Open MPI, the MPICH family and Slurm tell it.
long processes() {
  if (environment_variable("RIPRAP_MPI") == "off") return 1;
  const long by_slurm = environment_variable("PMIX_RANK").empty() ? 0 : number("SLURM_STEP_NUM_TASKS");
  for (const long count : {number("OMPI_COMM_WORLD_SIZE"), number("PMI_SIZE"), by_slurm}) {
    if (count > 0) return count;
  }
  return 1;
}

Transport* open_transport() {
  std::string fault;
  // Open MPI's own modules look for its symbols in the whole process.
  void* opener = open_module("RIPRAP_MPI", "riprap-mpi.so", transport_opener, true, fault);
  if (opener != nullptr) return reinterpret_cast<OpenTransport*>(opener)();
  throw InputError(
      fmt::format("This is one of {} processes, and it has no MPI to share a run with the others ({}). Build that with "
                  "`make mpi`. If each process is to run a case of its own, set RIPRAP_MPI=off.",
                  processes(), fault));
}

std::unique_ptr<Transport> transport;
bool silent = false;

}  // namespace

Launch::Launch(const std::string& job) {
  if (processes() < 2) return;
  silent = number("OMPI_COMM_WORLD_RANK") + number("PMI_RANK") + number("PMIX_RANK") > 0;
  transport.reset(open_transport());
  if (transport->size != processes()) {
    throw InputError(
        fmt::format("{} processes were started, and MPI sees {}. Use the launcher of the MPI that "
                    "riprap-mpi.so was built with.",
                    processes(), transport->size));
  }
  use_transport(transport.get());
  if (any_rank(job != agreed_text(job))) use_transport(nullptr);
  silent = !first_rank();
}

Launch::~Launch() {
  use_transport(nullptr);
  transport.reset();
}

bool Launch::speaks() { return !silent; }

}  // namespace riprap
