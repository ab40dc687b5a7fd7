/** What `linx_chat` answers when it cannot turn audio into text. */
export const recognition = {
  notSetUp: 'I cannot understand speech yet. On the platform, run "models pull".',
  failed: 'Sorry, I cannot understand speech right now.',
};
