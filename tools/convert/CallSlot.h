//===- CallSlot.h - The GOT slot that a call goes through -------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_CONVERT_CALLSLOT_H
#define LINKTUNE_TOOLS_CONVERT_CALLSLOT_H

#include "tools/convert/BinaryFile.h"

namespace linktune {

/// The link-time address of the GOT slot that the call or tail call before
/// \p Return goes through, either directly or by way of a PLT stub. For any
/// other kind of call, the result is not the address of such a slot.
uint64_t slotOfCallBefore(const BinaryFile &File, CodeAddress Return);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_CALLSLOT_H
