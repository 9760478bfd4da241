/** The example operations that the console opens with, one per tab. */

export const EXAMPLES = [
  `# Paste an API key above, then run this.
# The other tabs contain more examples.

query Report {
  report {
    totals {
      helpful
      unhelpful
      helpfulRate { value low high }
      reasons { reason { label } count }
    }
    byPromptSet {
      capability
      promptFingerprint
      stats { helpful unhelpful }
    }
  }
}
`,
  `# The latest thumbs down. For the next page,
# pass endCursor as \`after\`.

query Recent {
  feedbacks(filter: { sentiments: [DISLIKE] }, first: 5) {
    nodes {
      question
      explanation
      reasons { label }
      partials { focusSection sentiment }
      createdAt
    }
    pageInfo { hasNextPage endCursor }
  }
}
`,
  `# Saves a real vote. Run it again with
# \`rating: null\` to withdraw it.

mutation Vote {
  submitVote(input: {
    turnId: "console-example"
    rating: DOWN
    note: "The excess is 250, not 500."
    context: { capability: "console" }
    content: {
      question: "What is my excess?"
      answer: "You are covered. Your excess is 500."
    }
  }) {
    feedback { id sentiment }
    userErrors { code field message }
    warnings { code message }
  }
}
`,
  `# Rates a passage of the Vote tab's answer.

mutation Highlight {
  submitPartial(input: {
    turnId: "console-example"
    focusSection: "Your excess is 500."
    sentiment: DISLIKE
  }) {
    partial { id anchor focusRange { start end } }
    userErrors { code field message }
    warnings { code message }
  }
}
`,
  `# Compares any two scopes: prompt sets,
# models, dates or, as here, channels.

query Compare {
  compare(a: { channel: TEXT }, b: { channel: VOICE }) {
    verdict
    difference { value low high }
    votesNeeded
  }
}
`,
  `# updateProject changes these.

query Settings {
  project {
    name
    timeZone
    publicKey
    subjectUrlTemplate
    replayUrlTemplate
    allowPublicWrites
  }
  reasons { id label }
}
`,
];
