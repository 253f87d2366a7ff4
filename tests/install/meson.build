# .ci/steps/install builds these consumers outside the checkout. Here they meet the library in the tree.
test('consumer', executable('consumer', 'consumer.c', dependencies: abut_dep), suite: 'install')
