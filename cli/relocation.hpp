// Moving the program to the checkout in which a run happens, if that is not the one it was started in.
#pragma once

#include "cli/app.hpp"

namespace ralph {

// Goes on in the folder of --feature, if that is given. It is created if need be.
void move_to_feature(App& app);

// Goes on in the mirror of the remote's branch, which is created if need be.
void move_to_mirror(App& app);

}  // namespace ralph
