#pragma once

#include <string>
#include <vector>

#include "core/keys.hpp"
#include "dynamics/material.hpp"

namespace riprap {

// A coefficient, or an angle with its unit.
Form<double> friction_form();

// `material_names` are in the order of the case's materials.
ContactSettings read_contact(const Entry& table, const std::vector<std::string>& material_names);

Material read_material(const Entry& table, ContactModel model);

std::vector<Section> material_sections();

}  // namespace riprap
