//===- Containers.cpp - Fast paths for libstdc++'s containers -------------===//

#include "runtime/FastPath.h"

/// A node of a std::map or a std::set.
struct TreeNode {
  int Colour;
  TreeNode *Parent, *Left, *Right;
};

/// The next node in order. The tree's header node serves as end(). The header
/// and the root are each other's parent, and the header's Right is the last
/// node.
[[gnu::always_inline]] static inline TreeNode *successor(TreeNode *Node) {
  if (TreeNode *Next = Node->Right) {
    while (Next->Left)
      Next = Next->Left;
    return Next;
  }
  TreeNode *Above = Node->Parent;
  for (; Above->Right == Node; Above = Above->Parent)
    Node = Above;
  // If the root is the last node, the loop went one step past the header.
  return Node->Right == Above ? Node : Above;
}

FAST_PATH("_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base", TreeNode *, next,
          TreeNode *Node) {
  return successor(Node);
}

FAST_PATH("_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base", TreeNode *,
          nextConstant, TreeNode *Node) {
  return successor(Node);
}
