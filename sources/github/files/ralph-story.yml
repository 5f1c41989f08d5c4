name: Story for ralph
description: A change that is small and clear enough for an agent to make unattended
title: "[Story]: "
labels: [ralph-story]
body:
  - type: dropdown
    id: priority
    attributes:
      label: Priority
      options: [1 - Critical, 2 - High, 3 - Medium, 4 - Low, 5 - Nice to have]
      default: 2
    validations: {required: true}
  - type: input
    id: role
    attributes: {label: As a..., placeholder: shop owner}
    validations: {required: true}
  - type: textarea
    id: wish
    attributes: {label: I want..., placeholder: to export the orders as CSV}
    validations: {required: true}
  - type: textarea
    id: reason
    attributes: {label: So that..., placeholder: I can load them into my accounts}
    validations: {required: true}
  - type: textarea
    id: criteria
    attributes:
      label: Acceptance Criteria
      description: One on each line, each of them something that can be checked.
    validations: {required: true}
  - type: textarea
    id: context
    attributes:
      label: Additional Context (Optional)
      description: 'Files, links and limits. A line such as "Blocked by #12" makes the story wait for that issue.'
  - type: checkboxes
    id: kind
    attributes:
      label: Story Type
      options:
        - label: This changes the UI, and must be checked in a browser
